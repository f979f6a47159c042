"""Runs an exported model from C++, which loads a checkpoint."""

import os
import subprocess

import numpy as np

# Reads the arguments from the standard input, and writes the first result to the standard output.
MAIN = r"""
#include <cstdio>
#include <vector>

#include "m.h"

int main(int, char** argv) {
  char error[512];
  m_options options = m_default_options();
  options.weights_file = argv[1];
  options.error = error;
  options.error_size = sizeof(error);
  m_instance* instance;
  if (m_create_with(&options, &instance) != M_OK) return std::fputs(error, stderr), 1;
  std::vector<std::vector<char>> buffers;
  std::vector<void*> args, results;
  for (size_t i = 0; i != M_NUM_ARGS; ++i) {
    args.push_back(buffers.emplace_back(m_arg_info(i)->bytes).data());
    if (std::fread(args[i], m_arg_info(i)->bytes, 1, stdin) != 1) return 1;
  }
  for (size_t i = 0; i != M_NUM_RESULTS; ++i)
    results.push_back(buffers.emplace_back(m_result_info(i)->bytes).data());
  if (m_run(instance, args.data(), args.size(), results.data(), results.size()) != M_OK) return 1;
  std::fwrite(results[0], m_result_info(0)->bytes, 1, stdout);
}
"""


def first_result_with_weights_bound(folder, checkpoint, args):
    """Of the module m.hlo in `folder`."""
    (folder / "main.cc").write_text(MAIN)
    program = os.environ.get("HLO2CPP_EXECUTABLE", "hlo2cpp")
    subprocess.run([program, "m.hlo", "--bind=weights*", "-o", "m.cc"], cwd=folder, check=True)
    build = "c++ -std=c++17 -O1 -I. -DHWY_COMPILE_ONLY_STATIC m.cc main.cc -lhwy -pthread -o main"
    subprocess.run(build.split(), cwd=folder, check=True)
    given = b"".join(arg.numpy().tobytes() for arg in args)
    written = subprocess.check_output([folder / "main", checkpoint], input=given)
    return np.frombuffer(written, np.float32)
