/* SPDX-License-Identifier: GPL-2.0-only */
/* Supplies the newest kernel's names for mappings to older kernels. */
#ifndef PMUCTL_COMPAT_MM_H
#define PMUCTL_COMPAT_MM_H

#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/module.h>

#include "compat/features.h"

#ifndef HAVE_VM_FLAGS_MOD
static inline void vm_flags_mod(struct vm_area_struct *vma, vm_flags_t set, vm_flags_t clear)
{
	vma->vm_flags = (vma->vm_flags | set) & ~clear;
}
#endif

#ifndef HAVE_VMA_IS_INITIAL
static inline bool vma_is_initial_heap(const struct vm_area_struct *vma)
{
	return vma->vm_mm->start_brk < vma->vm_end && vma->vm_mm->brk > vma->vm_start;
}

static inline bool vma_is_initial_stack(const struct vm_area_struct *vma)
{
	return vma->vm_mm->start_stack - vma->vm_start <= vma->vm_end - vma->vm_start;
}
#endif

#ifndef HAVE_FILE_USER_PATH
#define file_user_path(file)	(&(file)->f_path)
#endif
#ifndef HAVE_FILE_USER_INODE
/* Under an overlay this is the layer's own, but so is the one that /proc shows there. */
#define file_user_inode(file)	file_inode(file)
#endif

#ifdef HAVE_MODULE_MEMORY
#define pmuctl_module_text(module)	((module)->mem[MOD_TEXT].base)
#define pmuctl_module_text_size(module)	((module)->mem[MOD_TEXT].size)
#else
#define pmuctl_module_text(module)	((module)->core_layout.base)
#define pmuctl_module_text_size(module)	((module)->core_layout.text_size)
#endif

#endif
