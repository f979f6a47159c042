#ifndef HLO2CPP_TESTS_SUPPORT_NPY_BYTES_H_
#define HLO2CPP_TESTS_SUPPORT_NPY_BYTES_H_

#include <string>

namespace hlo2cpp {

// A .npy file of version 1.0.
inline std::string NpyBytes(const std::string& descr, const std::string& shape,
                            const std::string& data, const std::string& fortran_order = "False") {
  const std::string header = "{'descr': '" + descr + "', 'fortran_order': " + fortran_order +
                             ", 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_SUPPORT_NPY_BYTES_H_
