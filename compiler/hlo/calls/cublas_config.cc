#include "compiler/hlo/calls/cublas_config.h"

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

namespace hlo2cpp {
namespace {

namespace json = llvm::json;
using Activation = CublasConfig::Activation;

struct Epilogue {
  llvm::StringLiteral name;
  bool has_bias;
  Activation activation;
  bool has_auxiliary = false;
};

constexpr Epilogue kEpilogues[] = {
    {"DEFAULT", false, Activation::kNone},        {"BIAS", true, Activation::kNone},
    {"RELU", false, Activation::kRelu},           {"BIAS_RELU", true, Activation::kRelu},
    {"GELU", false, Activation::kGelu},           {"BIAS_GELU", true, Activation::kGelu},
    {"SILU", false, Activation::kSilu},           {"BIAS_SILU", true, Activation::kSilu},
    {"GELU_AUX", false, Activation::kGelu, true}, {"BIAS_GELU_AUX", true, Activation::kGelu, true},
};

llvm::Error Refuse(const Instruction& call, const llvm::Twine& problem) {
  return ErrorAt(call.origin.location, "custom-call '" + call.name() + "' to " +
                                           call.Get<CustomCall>().target + " " + problem);
}

// LLVM's JSON parser recurses, so this bounds its depth from above.
bool HasTooManyBrackets(llvm::StringRef text) { return text.count('[') + text.count('{') > 256; }

// As in protocol buffers' JSON, a number may be quoted and an absent field is zero or empty.
bool ReadNumber(const json::Object& object, llvm::StringRef key, double& number) {
  const json::Value* value = object.get(key);
  if (value == nullptr) return true;
  if (const auto text = value->getAsString()) return !text->getAsDouble(number);
  const auto bare = value->getAsNumber();
  if (bare) number = *bare;
  return static_cast<bool>(bare);
}

bool ReadDims(const json::Object& object, llvm::StringRef key, Dims& dims) {
  if (object.get(key) == nullptr) return true;
  const json::Array* values = object.getArray(key);
  if (values == nullptr) return false;
  for (const json::Value& value : *values) {
    int64_t dim = 0;
    if (const auto bare = value.getAsInteger()) {
      dim = *bare;
    } else if (const auto text = value.getAsString(); !text || text->getAsInteger(10, dim)) {
      return false;
    }
    dims.push_back(dim);
  }
  return true;
}

bool ReadDotDims(const json::Object& fields, DotDims& dims) {
  const json::Object* numbers = fields.getObject("dot_dimension_numbers");
  return numbers != nullptr && ReadDims(*numbers, "lhs_batch_dimensions", dims.lhs_batch) &&
         ReadDims(*numbers, "lhs_contracting_dimensions", dims.lhs_contracting) &&
         ReadDims(*numbers, "rhs_batch_dimensions", dims.rhs_batch) &&
         ReadDims(*numbers, "rhs_contracting_dimensions", dims.rhs_contracting);
}

// Nothing if the dimension numbers do not suit the operands.
std::optional<Extents> ProductDims(const Shape& lhs, const Shape& rhs, const DotDims& dims) {
  const Dims lhs_free = OtherDims(lhs.rank(), dims.lhs_batch, dims.lhs_contracting);
  const Dims rhs_free = OtherDims(rhs.rank(), dims.rhs_batch, dims.rhs_contracting);
  // The counts add up only if every number is in range and none is repeated.
  if (lhs_free.size() + dims.lhs_batch.size() + dims.lhs_contracting.size() != lhs.dims().size() ||
      rhs_free.size() + dims.rhs_batch.size() + dims.rhs_contracting.size() != rhs.dims().size() ||
      Pick(lhs.dims(), dims.lhs_batch) != Pick(rhs.dims(), dims.rhs_batch) ||
      Pick(lhs.dims(), dims.lhs_contracting) != Pick(rhs.dims(), dims.rhs_contracting)) {
    return std::nullopt;
  }
  Extents product = Pick(lhs.dims(), dims.lhs_batch);
  product.append(Pick(lhs.dims(), lhs_free));
  product.append(Pick(rhs.dims(), rhs_free));
  return product;
}

llvm::Error CheckShapes(const Instruction& call, const Shape& product, const CublasConfig& config) {
  const size_t expected = 2 + (config.beta != 0 ? 1 : 0) + (config.has_bias ? 1 : 0);
  if (call.operands.size() != expected) {
    return Refuse(call, "has " + llvm::Twine(call.operands.size()) +
                            " operands, but its beta and epilogue need " + llvm::Twine(expected));
  }
  for (const Instruction* operand : call.operands) {
    if (!operand->shape.is_array() || IsComplex(operand->type()) != IsComplex(product.type())) {
      return Refuse(call, "cannot make " + product.ToString() + " from the operand " +
                              operand->shape.ToString());
    }
  }
  const Shape& lhs = call.operand(0)->shape;
  const Shape& rhs = call.operand(1)->shape;
  if (ProductDims(lhs, rhs, config.dims) != product.dims()) {
    return Refuse(call, "has dot_dimension_numbers that do not make " + product.ToString() +
                            " from " + lhs.ToString() + " and " + rhs.ToString());
  }
  if (config.beta != 0 && call.operand(2)->shape.dims() != product.dims()) {
    return Refuse(call, "adds " + call.operand(2)->shape.ToString() + " to " + product.ToString());
  }
  const Shape& bias = call.operands.back()->shape;
  if (config.has_bias &&
      (product.rank() == 0 || bias.dims() != Extents{product.dim(config.bias_dim)})) {
    return Refuse(call, "has the bias " + bias.ToString() +
                            ", which does not span the most minor dimension of " +
                            product.ToString());
  }
  if (config.activation != Activation::kNone && !IsFloat(product.type())) {
    return Refuse(call, "has an activation, which needs real floats, not " + product.ToString());
  }
  const std::vector<Shape>& results = call.shape.elements();
  if (config.has_auxiliary && (results.size() < 2 || results[1] != product)) {
    return Refuse(call, "has an auxiliary epilogue, which needs a second " + product.ToString() +
                            " among its results");
  }
  return llvm::Error::success();
}

}  // namespace

bool IsCublasProduct(const Instruction& instruction) {
  const auto* call = instruction.GetIf<CustomCall>();
  return call != nullptr &&
         (call->target == "__cublas$gemm" || call->target == "__cublas$lt$matmul");
}

llvm::Expected<CublasConfig> ParseCublasConfig(const Instruction& call) {
  const std::string& text = call.Get<CustomCall>().config;
  if (HasTooManyBrackets(text)) return Refuse(call, "has a backend_config with too many brackets");
  llvm::Expected<json::Value> document = json::parse(text);
  if (!document) {
    return Refuse(call, "needs JSON in its backend_config: " + toString(document.takeError()));
  }
  const json::Object* fields = document->getAsObject();
  if (fields == nullptr) return Refuse(call, "needs a JSON object as its backend_config");
  if (const json::Object* nested = fields->getObject("gemm_backend_config")) fields = nested;

  CublasConfig config;
  double alpha_real = 0;
  double alpha_imag = 0;
  if (!ReadNumber(*fields, "alpha_real", alpha_real) ||
      !ReadNumber(*fields, "alpha_imag", alpha_imag) || !ReadNumber(*fields, "beta", config.beta)) {
    return Refuse(call, "has an alpha or beta that is not a number");
  }
  config.alpha = {alpha_real, alpha_imag};
  if (!ReadDotDims(*fields, config.dims)) {
    return Refuse(call, "needs dot_dimension_numbers, as lists of integers, in its backend_config");
  }

  llvm::StringRef name = "DEFAULT";
  if (const json::Value* value = fields->get("epilogue")) {
    const auto given = value->getAsString();
    if (!given) return Refuse(call, "has an epilogue that is not a string");
    name = *given;
  }
  const Epilogue* epilogue =
      llvm::find_if(kEpilogues, [&](const Epilogue& known) { return known.name == name; });
  if (epilogue == std::end(kEpilogues)) {
    return Refuse(call, "has the epilogue '" + name + "', which is not supported");
  }
  config.has_bias = epilogue->has_bias;
  config.activation = epilogue->activation;
  config.has_auxiliary = epilogue->has_auxiliary;

  const std::vector<Shape> results = call.shape.Leaves();
  const auto is_array = [](const Shape& shape) { return shape.is_array(); };
  if (results.empty() || !llvm::all_of(call.shape.elements(), is_array)) {
    return Refuse(call, "must return an array or a tuple of arrays, not " + call.shape.ToString());
  }
  const Shape& product = results.front();
  const Dims& order = product.layout().minor_to_major;
  config.bias_dim = order.empty() ? product.rank() - 1 : order.front();
  if (llvm::Error error = CheckShapes(call, product, config)) return error;
  return config;
}

}  // namespace hlo2cpp
