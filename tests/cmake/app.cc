#include <cstdio>
#include <vector>

#include "policy.h"

int main() {
  policy::Model model;
  const std::vector<float> observation = {1, 2, 3};
  std::vector<float> action(3);
  if (model.Run({.observation = observation, .gain = 5}, {action}) != POLICY_OK) return 1;
  std::printf("%g %g %g", action[0], action[1], action[2]);
}
