// Each complex value is replaced by `complex(re, im)`, through which its users see. So the graph is
// valid throughout, and those instructions die unless a routine or a result needs them.
#include "compiler/passes/normalize/split_complex.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/passes/normalize/complex_math.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

using Instructions = llvm::SmallVector<Instruction*>;

bool HoldsComplex(const Shape& shape) {
  if (!shape.is_tuple()) return IsComplex(shape.type());
  return llvm::any_of(shape.elements(), [](const Shape& leaf) { return IsComplex(leaf.type()); });
}

bool TouchesComplex(const Instruction& op) {
  return HoldsComplex(op.shape) ||
         llvm::any_of(op.operands, [](const Instruction* x) { return IsComplex(x->type()); });
}

Shape PartShape(const Shape& shape) { return shape.WithType(RealType(shape.type())); }

// A real array has a zero imaginary part.
ComplexExpr Parts(Builder& b, Instruction* z) {
  if (z->Is(Opcode::kComplex)) return {{b, z->operand(0)}, {b, z->operand(1)}};
  if (!IsComplex(z->type())) return {{b, z}, {b, b.Splat(z->shape, 0)}};
  return {{b, b.Add(Opcode::kReal, PartShape(z->shape), z)},
          {b, b.Add(Opcode::kImag, PartShape(z->shape), z)}};
}

Instruction* Join(Builder& b, Instruction* re, Instruction* im) {
  return b.Add(Opcode::kComplex, re->shape.WithType(ComplexType(re->type())), {re, im});
}

Instruction* Join(ComplexExpr z) { return Join(z.re.builder(), z.re.get(), z.im.get()); }

// The list with the two parts of each complex array in its place.
Instructions Flatten(Builder& b, Builder::Operands arrays) {
  Instructions flat;
  for (Instruction* array : arrays) {
    if (IsComplex(array->type())) {
      const ComplexExpr z = Parts(b, array);
      flat.append({z.re.get(), z.im.get()});
    } else {
      flat.push_back(array);
    }
  }
  return flat;
}

Instruction* SplitConstant(Builder& b, const Literal& literal) {
  const Shape shape = PartShape(literal.shape());
  const int width = ByteWidth(shape.type());
  const auto part = [&](int64_t index) {
    Literal values(shape);
    for (int64_t i = 0; i < literal.size(); ++i) {
      llvm::copy(literal.bytes().slice((2 * i + index) * width, width),
                 values.mutable_bytes().begin() + i * width);
    }
    return b.Constant(std::move(values));
  };
  Instruction* re = part(0);
  return Join(b, re, part(1));
}

// For an op that treats the two parts alike and apart.
Instruction* SplitPartwise(Builder& b, const Instruction& op,
                           llvm::ArrayRef<Computation*> callees = {}) {
  auto real = op.operands;
  auto imaginary = op.operands;
  for (size_t i = 0; i < op.operands.size(); ++i) {
    if (!IsComplex(op.operand(i)->type())) continue;
    const ComplexExpr z = Parts(b, op.operand(i));
    real[i] = z.re.get();
    imaginary[i] = z.im.get();
  }
  Instruction* re = b.Add(op.opcode, PartShape(op.shape), real, op.attributes, callees);
  return Join(b, re, b.Add(op.opcode, re->shape, imaginary, op.attributes, callees));
}

// For an op with any number of results, whose callees take and return parts side by side.
Instruction* SplitVariadic(Builder& b, const Instruction& op, Builder::Operands operands) {
  const std::vector<Shape> shapes = op.shape.Leaves();
  std::vector<Shape> flat_shapes;
  for (const Shape& shape : shapes) {
    flat_shapes.insert(flat_shapes.end(), IsComplex(shape.type()) ? 2 : 1, PartShape(shape));
  }
  Instruction* flat =
      b.Add(op.opcode, Shape::Tuple(std::move(flat_shapes)), operands, op.attributes, op.callees);
  Instructions results;
  int64_t next = 0;
  for (const Shape& shape : shapes) {
    Instruction* first = b.TupleElement(flat, next++);
    results.push_back(IsComplex(shape.type()) ? Join(b, first, b.TupleElement(flat, next++))
                                              : first);
  }
  return b.Results(op.shape, results);
}

Instruction* SplitConvert(Builder& b, const Instruction& convert) {
  const ComplexExpr z = Parts(b, convert.operand(0));
  const ElementType part = RealType(convert.type());
  if (part == ElementType::kPred)
    return BuildFormula(b, [&] { return (z.re.Convert(part) | z.im.Convert(part)).get(); });
  if (!IsComplex(convert.type())) return z.re.Convert(part).get();
  return Join({z.re.Convert(part), z.im.Convert(part)});
}

// For dot and convolution, either of whose operands may be real.
Instruction* SplitProduct(Builder& b, const Instruction& op) {
  const ComplexExpr z = Parts(b, op.operand(0));
  const ComplexExpr w = Parts(b, op.operand(1));
  const auto product = [&](Expr x, Expr y) {
    return Expr(b, b.Add(op.opcode, PartShape(op.shape), {x.get(), y.get()}, op.attributes));
  };
  const Expr im_im = product(z.im, w.im);
  const Expr re = product(z.re, w.re) - im_im;
  if (!IsComplex(op.type())) return re.get();
  const Expr im_re = product(z.im, w.re);
  return Join({re, product(z.re, w.im) + im_re});
}

Instruction* SplitElementwise(Builder& b, const Instruction& op) {
  const ComplexExpr z = Parts(b, op.operand(0));
  if (op.Is(Opcode::kAbs)) return Apply(Opcode::kHypot, z.re, z.im).get();
  if (op.operands.size() == 1) return BuildFormula(b, [&] { return Join(Apply(op.opcode, z)); });
  const ComplexExpr w = Parts(b, op.operand(1));
  return BuildFormula(b, [&] {
    return op.Is(Opcode::kCompare) ? Compare(op.Get<Comparison>().direction, z, w).get()
                                   : Join(Apply(op.opcode, z, w));
  });
}

// Also for `real` and `imag` of a real array, which the back end does not take.
Instruction* SplitProjection(Builder& b, const Instruction& op) {
  Instruction* operand = op.operand(0);
  if (IsComplex(operand->type()) && !operand->Is(Opcode::kComplex)) return nullptr;
  const ComplexExpr z = Parts(b, operand);
  return (op.Is(Opcode::kReal) ? z.re : z.im).get();
}

bool IsComplexSum(const Computation& computation) {
  const Instruction& root = *computation.root;
  return root.Is(Opcode::kAdd) && IsComplex(root.type()) && computation.parameters.size() == 2 &&
         std::is_permutation(root.operands.begin(), root.operands.end(),
                             computation.parameters.begin());
}

class Splitter {
 public:
  explicit Splitter(Module& module) : module_(module) {
    for (const auto& computation : module.computations) {
      if (IsComplexSum(*computation)) sums_.insert(computation.get());
      for (const auto& op : computation->instructions) {
        if (op->Is(Opcode::kSort)) comparators_.insert(op->callees[0]);
      }
    }
  }

  bool Run() {
    bool changed = false;
    for (Computation* computation : ListComputations(module_)) {
      parameter_parts_.clear();
      changed |= Rewrite(*computation, [&](Builder& b, Instruction& op) { return Split(b, op); });
      if (computation == module_.entry) continue;
      RenumberParameters(*computation);
      changed |= SplitRoot(*computation);
    }
    return changed;
  }

 private:
  Instruction* Split(Builder& b, const Instruction& op) {
    if (op.Is(Opcode::kReal) || op.Is(Opcode::kImag)) return SplitProjection(b, op);
    if (!TouchesComplex(op)) return nullptr;
    switch (op.opcode) {
      case Opcode::kComplex:
        return nullptr;
      case Opcode::kParameter:
        return &b.computation() == module_.entry ? nullptr : SplitParameter(b, op);
      case Opcode::kConstant:
        return op.literal() != nullptr ? SplitConstant(b, *op.literal()) : nullptr;
      case Opcode::kIota:
        return Join(Parts(b, b.Iota(PartShape(op.shape), op.dimensions()[0])));
      case Opcode::kConvert:
        return SplitConvert(b, op);
      case Opcode::kConvolution:
      case Opcode::kDot:
        return SplitProduct(b, op);
      case Opcode::kBroadcast:
      case Opcode::kConcatenate:
      case Opcode::kDynamicSlice:
      case Opcode::kDynamicUpdateSlice:
      case Opcode::kGather:
      case Opcode::kOptBarrier:
      case Opcode::kPad:
      case Opcode::kReshape:
      case Opcode::kReverse:
      case Opcode::kSelect:
      case Opcode::kSlice:
      case Opcode::kTranspose:
        return SplitPartwise(b, op);

      case Opcode::kReduce:
      case Opcode::kReduceWindow:
      case Opcode::kScatter:
        if (sums_.contains(op.callees[0])) {  // Two plain sums are faster than a variadic one.
          return SplitPartwise(
              b, op, &AddBinaryCallee(module_, b.computation(), Opcode::kAdd, RealType(op.type())));
        }
        [[fallthrough]];
      case Opcode::kCall:
      case Opcode::kConditional:
      case Opcode::kSort:
      case Opcode::kWhile:
        return SplitVariadic(b, op, Flatten(b, op.operands));
      default:
        return IsElementwise(op.opcode) ? SplitElementwise(b, op) : nullptr;
    }
  }

  Instruction* SplitParameter(Builder& b, const Instruction& parameter) {
    Instructions& parts = parameter_parts_[&parameter];
    while (parts.size() < 2) {
      parts.push_back(b.Add(Opcode::kParameter, PartShape(parameter.shape), {}));
    }
    return Join(b, parts[0], parts[1]);
  }

  // Puts the parts in their parameter's place. A comparator takes each array's two elements
  // together, so there both real parts come before both imaginary parts.
  void RenumberParameters(Computation& computation) {
    const size_t group = comparators_.contains(&computation) ? 2 : 1;
    const std::vector<Instruction*> originals = std::exchange(computation.parameters, {});
    const auto append = [&](Instruction* parameter) {
      parameter->attributes = ParameterNumber{static_cast<int64_t>(computation.parameters.size())};
      computation.parameters.push_back(parameter);
    };
    for (size_t start = 0; start < originals.size(); start += group) {
      const auto members = llvm::ArrayRef<Instruction*>(originals).slice(start, group);
      if (parameter_parts_.count(members[0]) == 0) {
        llvm::for_each(members, append);
        continue;
      }
      for (const int part : {0, 1}) {
        for (const Instruction* member : members) append(parameter_parts_[member][part]);
      }
    }
  }

  static bool SplitRoot(Computation& computation) {
    if (!HoldsComplex(computation.root->shape)) return false;
    Builder b(computation, computation.root->origin);
    computation.root = b.Tuple(Flatten(b, b.Elements(computation.root)));
    return true;
  }

  Module& module_;
  llvm::DenseSet<const Computation*> sums_;
  llvm::DenseSet<const Computation*> comparators_;
  llvm::DenseMap<const Instruction*, Instructions> parameter_parts_;
};

}  // namespace

bool SplitComplex(Module& module) { return Splitter(module).Run(); }

}  // namespace hlo2cpp
