// SPDX-License-Identifier: GPL-2.0-only
#include <algorithm>
#include <map>
#include <vector>

namespace shop {
struct Cart {
	std::map<int, std::vector<long>> items;
	__attribute__((noinline)) long total(int key);
	__attribute__((noinline)) Cart &operator+=(int n);
};

long Cart::total(int key)
{
	auto &list = items[key];

	std::sort(list.begin(), list.end());
	return list.front();
}

Cart &Cart::operator+=(int n)
{
	items[n % 7].push_back(n);
	return *this;
}
}

int main(int argc, char **)
{
	shop::Cart cart;

	cart += argc;
	return cart.total(argc);
}
