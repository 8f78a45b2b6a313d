#include <stegpool/workflow/scan.h>

#include <iostream>

int main(int argc, char** argv) {
  const stegpool::ScanResult result = stegpool::scan({.paths = {argv + 1, argv + argc}});
  std::cout << stegpool::verdict_name(result.bags[0].verdict) << '\n';
}
