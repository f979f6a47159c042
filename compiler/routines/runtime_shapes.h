// The runtime's descriptions of shapes, as C++ initialisers.
#ifndef HLO2CPP_COMPILER_ROUTINES_RUNTIME_SHAPES_H_
#define HLO2CPP_COMPILER_ROUTINES_RUNTIME_SHAPES_H_

#include <cstddef>
#include <map>
#include <string>

#include "compiler/hlo/graph/extent.h"
#include "compiler/routines/routine.h"
#include "compiler/routines/views.h"
#include "runtime/conv/shape.h"
#include "runtime/fft/plan.h"
#include "runtime/gemm/shape.h"

namespace hlo2cpp {

// One of those structs, whose fields may depend on the sizes. Each holds its greatest value, which
// is what strategies are chosen by and scratch is planned for.
template <typename Struct>
class RuntimeShape : public Struct {
 public:
  RuntimeShape() : Struct() {}

  // `field` is a member of this, at any depth.
  template <typename Field>
  void Set(Field& field, Extent value) {
    field = static_cast<Field>(value.max());
    varying_.erase(PlaceOf(field));
    if (!value.is_static()) varying_[PlaceOf(field)] = value;
  }
  template <typename Field>
  Extent Get(const Field& field) const {
    const auto found = varying_.find(PlaceOf(field));
    return found != varying_.end() ? found->second : static_cast<int64_t>(field);
  }
  bool is_static() const { return varying_.empty(); }

 private:
  template <typename Field>
  ptrdiff_t PlaceOf(const Field& field) const {
    return reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(this);
  }

  std::map<ptrdiff_t, Extent> varying_;
};

// `sizes` are {batch, m, n, k}. The strides are in the order of GemmShape's.
RuntimeShape<runtime::GemmShape> GemmShapeOf(const Extents& sizes, const Extents& a,
                                             const Extents& b, const Extents& c);
// Of a batch of matrices.
RuntimeShape<runtime::PackingShape> PackingShapeOf(const StridedView& view, int64_t depth_dim);

Routine::NamedConstant ConstantOf(const RuntimeShape<runtime::GemmShape>& shape);
Routine::NamedConstant ConstantOf(const RuntimeShape<runtime::PackingShape>& shape);
Routine::NamedConstant ConstantOf(const RuntimeShape<runtime::ConvShape>& shape);
Routine::NamedConstant ConstantOf(const RuntimeShape<runtime::FftShape>& shape);

// As an element of a braced list of size_t, where C++ would not convert it unasked.
inline std::string ListedSize(Extent size) {
  return size.is_static() ? size.ToCpp() : "size_t(" + size.ToCpp() + ")";
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_RUNTIME_SHAPES_H_
