// Kernels see a complex array as its parts, and routines see std::complex.
#ifndef HLO2CPP_RUNTIME_OPS_COMPLEX_H_
#define HLO2CPP_RUNTIME_OPS_COMPLEX_H_

#include <complex>

namespace hlo2cpp::runtime {

template <typename T>
std::complex<T>* AsComplex(T* parts) {
  return reinterpret_cast<std::complex<T>*>(parts);
}

template <typename T>
const std::complex<T>* AsComplex(const T* parts) {
  return reinterpret_cast<const std::complex<T>*>(parts);
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_OPS_COMPLEX_H_
