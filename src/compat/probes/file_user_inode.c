// SPDX-License-Identifier: GPL-2.0-only
#include <linux/fs.h>

void *probe = file_user_inode;
