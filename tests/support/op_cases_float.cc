// Elementwise ops on real and complex floats. Expected values: NumPy and SciPy, or the definition.
#include "tests/support/op_cases_text.h"

namespace hlo2cpp {

const char* const kFloatOpCases = R"cases(
case F8E4M3FNArithmetic 0
in x f8e4m3fn[9] => 1.5 -2.5 0 -0 nan nan 1 448 0.5
in y f8e4m3fn[9] => 0.375 2 -0 0 nan 1 nan 448 0
out f8e4m3fn[9] add(x, y) => 1.875 -0.5 0 0 nan nan nan nan 0.5
out f8e4m3fn[9] subtract(x, y) => 1.125 -4.5 0 -0 nan nan nan 0 0.5
out f8e4m3fn[9] multiply(x, y) => 0.5625 -5 -0 -0 nan nan nan nan 0
out f8e4m3fn[9] divide(x, y) => 4 -1.25 nan nan nan nan nan 1 nan
out f8e4m3fn[9] remainder(x, y) => 0 -0.5 nan nan nan nan nan 0 nan
out f8e4m3fn[9] maximum(x, y) => 1.5 2 0 0 nan nan nan 448 0.5
out f8e4m3fn[9] minimum(x, y) => 0.375 -2.5 -0 -0 nan nan nan 448 0
out f8e4m3fn[9] abs(x) => 1.5 2.5 0 0 nan nan 1 448 0.5
out f8e4m3fn[9] negate(x) => -1.5 2.5 -0 0 nan nan -1 -448 -0.5
out f8e4m3fn[9] sign(x) => 1 -1 0 -0 nan nan 1 1 1
out f8e4m3fn[9] floor(x) => 1 -3 0 -0 nan nan 1 448 0
out f8e4m3fn[9] ceil(x) => 2 -2 0 -0 nan nan 1 448 1
out f8e4m3fn[9] round-nearest-even(x) => 2 -2 0 -0 nan nan 1 448 0
out f8e4m3fn[9] round-nearest-afz(x) => 2 -3 0 -0 nan nan 1 448 1
out f8e4m3fn[9] sqrt(x) => 1.25 nan 0 -0 nan nan 1 22 0.6875
out pred[9] is-finite(x) => 1 1 1 1 0 0 1 1 1
out pred[9] convert(x) => 1 1 0 0 1 1 1 1 1
out f64[9] convert(x) => 1.5 -2.5 0 -0 nan nan 1 448 0.5
out pred[9] compare(x, y), direction=EQ => 0 0 1 1 0 0 0 1 0
out pred[9] compare(x, y), direction=NE => 1 1 0 0 1 1 1 0 1
out pred[9] compare(x, y), direction=LT => 0 1 0 0 0 0 0 0 0
out pred[9] compare(x, y), direction=LE => 0 1 1 1 0 0 0 1 0
out pred[9] compare(x, y), direction=GT => 1 0 0 0 0 0 0 0 1
out pred[9] compare(x, y), direction=GE => 1 0 1 1 0 0 0 1 1

case F8E5M2Arithmetic 0
in x f8e5m2[9] => 1.5 -2.5 0 -0 inf nan 1 57344 0.5
in y f8e5m2[9] => 0.375 2 -0 0 -inf 1 nan 57344 0
out f8e5m2[9] add(x, y) => 2 -0.5 0 0 nan nan nan inf 0.5
out f8e5m2[9] subtract(x, y) => 1 -4 0 -0 inf nan nan 0 0.5
out f8e5m2[9] multiply(x, y) => 0.5 -5 -0 -0 -inf nan nan inf 0
out f8e5m2[9] divide(x, y) => 4 -1.25 nan nan nan nan nan 1 inf
out f8e5m2[9] remainder(x, y) => 0 -0.5 nan nan nan nan nan 0 nan
out f8e5m2[9] maximum(x, y) => 1.5 2 0 0 inf nan nan 57344 0.5
out f8e5m2[9] minimum(x, y) => 0.375 -2.5 -0 -0 -inf nan nan 57344 0
out f8e5m2[9] abs(x) => 1.5 2.5 0 0 inf nan 1 57344 0.5
out f8e5m2[9] negate(x) => -1.5 2.5 -0 0 -inf nan -1 -57344 -0.5
out f8e5m2[9] sign(x) => 1 -1 0 -0 1 nan 1 1 1
out f8e5m2[9] floor(x) => 1 -3 0 -0 inf nan 1 57344 0
out f8e5m2[9] ceil(x) => 2 -2 0 -0 inf nan 1 57344 1
out f8e5m2[9] round-nearest-even(x) => 2 -2 0 -0 inf nan 1 57344 0
out f8e5m2[9] round-nearest-afz(x) => 2 -3 0 -0 inf nan 1 57344 1
out f8e5m2[9] sqrt(x) => 1.25 nan 0 -0 inf nan 1 224 0.75
out pred[9] is-finite(x) => 1 1 1 1 0 0 1 1 1
out pred[9] convert(x) => 1 1 0 0 1 1 1 1 1
out f64[9] convert(x) => 1.5 -2.5 0 -0 inf nan 1 57344 0.5
out pred[9] compare(x, y), direction=EQ => 0 0 1 1 0 0 0 1 0
out pred[9] compare(x, y), direction=NE => 1 1 0 0 1 1 1 0 1
out pred[9] compare(x, y), direction=LT => 0 1 0 0 0 0 0 0 0
out pred[9] compare(x, y), direction=LE => 0 1 1 1 0 0 0 1 0
out pred[9] compare(x, y), direction=GT => 1 0 0 0 1 0 0 0 1
out pred[9] compare(x, y), direction=GE => 1 0 1 1 1 0 0 1 1

case F16Arithmetic 0
in x f16[9] => 1.5 -2.5 0 -0 inf nan 1 65504 0.5
in y f16[9] => 0.375 2 -0 0 -inf 1 nan 65504 0
out f16[9] add(x, y) => 1.875 -0.5 0 0 nan nan nan inf 0.5
out f16[9] subtract(x, y) => 1.125 -4.5 0 -0 inf nan nan 0 0.5
out f16[9] multiply(x, y) => 0.5625 -5 -0 -0 -inf nan nan inf 0
out f16[9] divide(x, y) => 4 -1.25 nan nan nan nan nan 1 inf
out f16[9] remainder(x, y) => 0 -0.5 nan nan nan nan nan 0 nan
out f16[9] maximum(x, y) => 1.5 2 0 0 inf nan nan 65504 0.5
out f16[9] minimum(x, y) => 0.375 -2.5 -0 -0 -inf nan nan 65504 0
out f16[9] abs(x) => 1.5 2.5 0 0 inf nan 1 65504 0.5
out f16[9] negate(x) => -1.5 2.5 -0 0 -inf nan -1 -65504 -0.5
out f16[9] sign(x) => 1 -1 0 -0 1 nan 1 1 1
out f16[9] floor(x) => 1 -3 0 -0 inf nan 1 65504 0
out f16[9] ceil(x) => 2 -2 0 -0 inf nan 1 65504 1
out f16[9] round-nearest-even(x) => 2 -2 0 -0 inf nan 1 65504 0
out f16[9] round-nearest-afz(x) => 2 -3 0 -0 inf nan 1 65504 1
out f16[9] sqrt(x) => 1.2246 nan 0 -0 inf nan 1 255.88 0.70703
out pred[9] is-finite(x) => 1 1 1 1 0 0 1 1 1
out pred[9] convert(x) => 1 1 0 0 1 1 1 1 1
out f64[9] convert(x) => 1.5 -2.5 0 -0 inf nan 1 65504 0.5
out pred[9] compare(x, y), direction=EQ => 0 0 1 1 0 0 0 1 0
out pred[9] compare(x, y), direction=NE => 1 1 0 0 1 1 1 0 1
out pred[9] compare(x, y), direction=LT => 0 1 0 0 0 0 0 0 0
out pred[9] compare(x, y), direction=LE => 0 1 1 1 0 0 0 1 0
out pred[9] compare(x, y), direction=GT => 1 0 0 0 1 0 0 0 1
out pred[9] compare(x, y), direction=GE => 1 0 1 1 1 0 0 1 1

case BF16Arithmetic 0
in x bf16[9] => 1.5 -2.5 0 -0 inf nan 1 3.3895e+38 0.5
in y bf16[9] => 0.375 2 -0 0 -inf 1 nan 3.3895e+38 0
out bf16[9] add(x, y) => 1.875 -0.5 0 0 nan nan nan inf 0.5
out bf16[9] subtract(x, y) => 1.125 -4.5 0 -0 inf nan nan 0 0.5
out bf16[9] multiply(x, y) => 0.5625 -5 -0 -0 -inf nan nan inf 0
out bf16[9] divide(x, y) => 4 -1.25 nan nan nan nan nan 1 inf
out bf16[9] remainder(x, y) => 0 -0.5 nan nan nan nan nan 0 nan
out bf16[9] maximum(x, y) => 1.5 2 0 0 inf nan nan 3.3895e+38 0.5
out bf16[9] minimum(x, y) => 0.375 -2.5 -0 -0 -inf nan nan 3.3895e+38 0
out bf16[9] abs(x) => 1.5 2.5 0 0 inf nan 1 3.3895e+38 0.5
out bf16[9] negate(x) => -1.5 2.5 -0 0 -inf nan -1 -3.3895e+38 -0.5
out bf16[9] sign(x) => 1 -1 0 -0 1 nan 1 1 1
out bf16[9] floor(x) => 1 -3 0 -0 inf nan 1 3.3895e+38 0
out bf16[9] ceil(x) => 2 -2 0 -0 inf nan 1 3.3895e+38 1
out bf16[9] round-nearest-even(x) => 2 -2 0 -0 inf nan 1 3.3895e+38 0
out bf16[9] round-nearest-afz(x) => 2 -3 0 -0 inf nan 1 3.3895e+38 1
out bf16[9] sqrt(x) => 1.2266 nan 0 -0 inf nan 1 1.8375e+19 0.70703
out pred[9] is-finite(x) => 1 1 1 1 0 0 1 1 1
out pred[9] convert(x) => 1 1 0 0 1 1 1 1 1
out f64[9] convert(x) => 1.5 -2.5 0 -0 inf nan 1 3.3895313892515355e+38 0.5
out pred[9] compare(x, y), direction=EQ => 0 0 1 1 0 0 0 1 0
out pred[9] compare(x, y), direction=NE => 1 1 0 0 1 1 1 0 1
out pred[9] compare(x, y), direction=LT => 0 1 0 0 0 0 0 0 0
out pred[9] compare(x, y), direction=LE => 0 1 1 1 0 0 0 1 0
out pred[9] compare(x, y), direction=GT => 1 0 0 0 1 0 0 0 1
out pred[9] compare(x, y), direction=GE => 1 0 1 1 1 0 0 1 1

case F32Arithmetic 0
in x f32[9] => 1.5 -2.5 0 -0 inf nan 1 3.4028235e+38 0.5
in y f32[9] => 0.375 2 -0 0 -inf 1 nan 3.4028235e+38 0
out f32[9] add(x, y) => 1.875 -0.5 0 0 nan nan nan inf 0.5
out f32[9] subtract(x, y) => 1.125 -4.5 0 -0 inf nan nan 0 0.5
out f32[9] multiply(x, y) => 0.5625 -5 -0 -0 -inf nan nan inf 0
out f32[9] divide(x, y) => 4 -1.25 nan nan nan nan nan 1 inf
out f32[9] remainder(x, y) => 0 -0.5 nan nan nan nan nan 0 nan
out f32[9] maximum(x, y) => 1.5 2 0 0 inf nan nan 3.4028235e+38 0.5
out f32[9] minimum(x, y) => 0.375 -2.5 -0 -0 -inf nan nan 3.4028235e+38 0
out f32[9] abs(x) => 1.5 2.5 0 0 inf nan 1 3.4028235e+38 0.5
out f32[9] negate(x) => -1.5 2.5 -0 0 -inf nan -1 -3.4028235e+38 -0.5
out f32[9] sign(x) => 1 -1 0 -0 1 nan 1 1 1
out f32[9] floor(x) => 1 -3 0 -0 inf nan 1 3.4028235e+38 0
out f32[9] ceil(x) => 2 -2 0 -0 inf nan 1 3.4028235e+38 1
out f32[9] round-nearest-even(x) => 2 -2 0 -0 inf nan 1 3.4028235e+38 0
out f32[9] round-nearest-afz(x) => 2 -3 0 -0 inf nan 1 3.4028235e+38 1
out f32[9] sqrt(x) => 1.2247449 nan 0 -0 inf nan 1 1.8446743e+19 0.70710677
out pred[9] is-finite(x) => 1 1 1 1 0 0 1 1 1
out pred[9] convert(x) => 1 1 0 0 1 1 1 1 1
out f64[9] convert(x) => 1.5 -2.5 0 -0 inf nan 1 3.4028234663852886e+38 0.5
out pred[9] compare(x, y), direction=EQ => 0 0 1 1 0 0 0 1 0
out pred[9] compare(x, y), direction=NE => 1 1 0 0 1 1 1 0 1
out pred[9] compare(x, y), direction=LT => 0 1 0 0 0 0 0 0 0
out pred[9] compare(x, y), direction=LE => 0 1 1 1 0 0 0 1 0
out pred[9] compare(x, y), direction=GT => 1 0 0 0 1 0 0 0 1
out pred[9] compare(x, y), direction=GE => 1 0 1 1 1 0 0 1 1

case F64Arithmetic 0
in x f64[9] => 1.5 -2.5 0 -0 inf nan 1 1.7976931348623157e+308 0.5
in y f64[9] => 0.375 2 -0 0 -inf 1 nan 1.7976931348623157e+308 0
out f64[9] add(x, y) => 1.875 -0.5 0 0 nan nan nan inf 0.5
out f64[9] subtract(x, y) => 1.125 -4.5 0 -0 inf nan nan 0 0.5
out f64[9] multiply(x, y) => 0.5625 -5 -0 -0 -inf nan nan inf 0
out f64[9] divide(x, y) => 4 -1.25 nan nan nan nan nan 1 inf
out f64[9] remainder(x, y) => 0 -0.5 nan nan nan nan nan 0 nan
out f64[9] maximum(x, y) => 1.5 2 0 0 inf nan nan 1.7976931348623157e+308 0.5
out f64[9] minimum(x, y) => 0.375 -2.5 -0 -0 -inf nan nan 1.7976931348623157e+308 0
out f64[9] abs(x) => 1.5 2.5 0 0 inf nan 1 1.7976931348623157e+308 0.5
out f64[9] negate(x) => -1.5 2.5 -0 0 -inf nan -1 -1.7976931348623157e+308 -0.5
out f64[9] sign(x) => 1 -1 0 -0 1 nan 1 1 1
out f64[9] floor(x) => 1 -3 0 -0 inf nan 1 1.7976931348623157e+308 0
out f64[9] ceil(x) => 2 -2 0 -0 inf nan 1 1.7976931348623157e+308 1
out f64[9] round-nearest-even(x) => 2 -2 0 -0 inf nan 1 1.7976931348623157e+308 0
out f64[9] round-nearest-afz(x) => 2 -3 0 -0 inf nan 1 1.7976931348623157e+308 1
out f64[9] sqrt(x) => 1.224744871391589 nan 0 -0 inf nan 1 1.3407807929942596e+154
    0.7071067811865476
out pred[9] is-finite(x) => 1 1 1 1 0 0 1 1 1
out pred[9] convert(x) => 1 1 0 0 1 1 1 1 1
out f64[9] convert(x) => 1.5 -2.5 0 -0 inf nan 1 1.7976931348623157e+308 0.5
out pred[9] compare(x, y), direction=EQ => 0 0 1 1 0 0 0 1 0
out pred[9] compare(x, y), direction=NE => 1 1 0 0 1 1 1 0 1
out pred[9] compare(x, y), direction=LT => 0 1 0 0 0 0 0 0 0
out pred[9] compare(x, y), direction=LE => 0 1 1 1 0 0 0 1 0
out pred[9] compare(x, y), direction=GT => 1 0 0 0 1 0 0 0 1
out pred[9] compare(x, y), direction=GE => 1 0 1 1 1 0 0 1 1

case F16Functions 1
in x f16[8] => 0.375 -0.75 2.5 1 -0 inf -inf nan
in y f16[8] => 1.5 3 -0.5 nan -1 -2 3 0
out f16[8] acos(x) => 1.1865 2.418 nan 0 1.5703 nan nan nan
out f16[8] acosh(x) => nan nan 1.5664 0 nan inf nan nan
out f16[8] asin(x) => 0.38428 -0.84814 nan 1.5703 -0 nan nan nan
out f16[8] asinh(x) => 0.3667 -0.69336 1.6475 0.88135 -0 inf -inf nan
out f16[8] atanh(x) => 0.39429 -0.97314 nan inf -0 nan nan nan
out f16[8] cosh(x) => 1.0713 1.2949 6.1328 1.543 1 inf inf nan
out f16[8] cosine(x) => 0.93066 0.73145 -0.80127 0.54053 1 nan nan nan
out f16[8] exponential(x) => 1.4551 0.47241 12.18 2.7188 1 inf 0 nan
out f16[8] exponential-minus-one(x) => 0.45508 -0.52783 11.18 1.7188 -0 inf -1 nan
out f16[8] log(x) => -0.98096 nan 0.9165 0 -inf inf nan nan
out f16[8] log-plus-one(x) => 0.31836 -1.3867 1.2529 0.69336 -0 inf nan nan
out f16[8] logistic(x) => 0.59277 0.3208 0.92432 0.73096 0.5 1 0 nan
out f16[8] rsqrt(x) => 1.6328 nan 0.63232 1 -inf 0 nan nan
out f16[8] sine(x) => 0.36621 -0.68164 0.59863 0.84131 -0 nan nan nan
out f16[8] sinh(x) => 0.38379 -0.82227 6.0508 1.1748 -0 inf -inf nan
out f16[8] tan(x) => 0.39355 -0.93164 -0.74707 1.5576 -0 nan nan nan
out f16[8] tanh(x) => 0.3584 -0.63525 0.98682 0.76172 -0 1 -1 nan
out f16[8] cbrt(x) => 0.72119 -0.90869 1.3574 1 -0 inf -inf nan
out f16[8] erf(x) => 0.40405 -0.71094 0.99951 0.84277 -0 1 -1 nan
out f16[8] atan2(x, y) => 0.245 -0.245 1.7686 nan -3.1406 1.5703 -1.5703 nan
out f16[8] power(x, y) => 0.22961 -0.42188 0.63232 1 -inf 0 -inf 1
out f16[8] hypot(x, y) => 1.5459 3.0918 2.5488 nan 1 inf inf nan

case BF16Functions 1
in x bf16[8] => 0.375 -0.75 2.5 1 -0 inf -inf nan
in y bf16[8] => 1.5 3 -0.5 nan -1 -2 3 0
out bf16[8] acos(x) => 1.1875 2.4219 nan 0 1.5703 nan nan nan
out bf16[8] acosh(x) => nan nan 1.5703 0 nan inf nan nan
out bf16[8] asin(x) => 0.38477 -0.84766 nan 1.5703 -0 nan nan nan
out bf16[8] asinh(x) => 0.36719 -0.69141 1.6484 0.88281 -0 inf -inf nan
out bf16[8] atanh(x) => 0.39453 -0.97266 nan inf -0 nan nan nan
out bf16[8] cosh(x) => 1.0703 1.2969 6.125 1.5469 1 inf inf nan
out bf16[8] cosine(x) => 0.92969 0.73047 -0.80078 0.53906 1 nan nan nan
out bf16[8] exponential(x) => 1.4531 0.47266 12.188 2.7188 1 inf 0 nan
out bf16[8] exponential-minus-one(x) => 0.45508 -0.52734 11.188 1.7188 -0 inf -1 nan
out bf16[8] log(x) => -0.98047 nan 0.91797 0 -inf inf nan nan
out bf16[8] log-plus-one(x) => 0.31836 -1.3828 1.25 0.69141 -0 inf nan nan
out bf16[8] logistic(x) => 0.59375 0.32031 0.92578 0.73047 0.5 1 0 nan
out bf16[8] rsqrt(x) => 1.6328 nan 0.63281 1 -inf 0 nan nan
out bf16[8] sine(x) => 0.36719 -0.67969 0.59766 0.83984 -0 nan nan nan
out bf16[8] sinh(x) => 0.38477 -0.82422 6.0625 1.1719 -0 inf -inf nan
out bf16[8] tan(x) => 0.39453 -0.92969 -0.74609 1.5547 -0 nan nan nan
out bf16[8] tanh(x) => 0.35742 -0.63672 0.98828 0.76172 -0 1 -1 nan
out bf16[8] cbrt(x) => 0.72266 -0.91016 1.3594 1 -0 inf -inf nan
out bf16[8] erf(x) => 0.4043 -0.71094 1 0.84375 -0 1 -1 nan
out bf16[8] atan2(x, y) => 0.24512 -0.24512 1.7656 nan -3.1406 1.5703 -1.5703 nan
out bf16[8] power(x, y) => 0.22949 -0.42188 0.63281 1 -inf 0 -inf 1
out bf16[8] hypot(x, y) => 1.5469 3.0938 2.5469 nan 1 inf inf nan

case F32Functions 1
in x f32[8] => 0.375 -0.75 2.5 1 -0 inf -inf nan
in y f32[8] => 1.5 3 -0.5 nan -1 -2 3 0
out f32[8] acos(x) => 1.1863996 2.4188583 nan 0 1.5707964 nan nan nan
out f32[8] acosh(x) => nan nan 1.5667993 0 nan inf nan nan
out f32[8] asin(x) => 0.38439676 -0.8480621 nan 1.5707964 -0 nan nan nan
out f32[8] asinh(x) => 0.3667246 -0.6931472 1.6472311 0.8813736 -0 inf -inf nan
out f32[8] atanh(x) => 0.39422867 -0.97295505 nan inf -0 nan nan nan
out f32[8] cosh(x) => 1.0711403 1.2946833 6.1322894 1.5430807 1 inf inf nan
out f32[8] cosine(x) => 0.9305076 0.73168886 -0.8011436 0.5403023 1 nan nan nan
out f32[8] exponential(x) => 1.4549915 0.47236654 12.182494 2.7182817 1 inf 0 nan
out f32[8] exponential-minus-one(x) => 0.4549914 -0.5276334 11.182494 1.7182819 -0 inf -1 nan
out f32[8] log(x) => -0.98082924 nan 0.91629076 0 -inf inf nan nan
out f32[8] log-plus-one(x) => 0.31845373 -1.3862944 1.2527629 0.6931472 -0 inf nan nan
out f32[8] exp2(x) => 1.2968396 0.59460356 5.656854 2 1 inf 0 nan
out f32[8] log2(x) => -1.4150375 nan 1.3219281 0 -inf inf nan nan
out f32[8] logistic(x) => 0.5926666 0.32082132 0.9241418 0.7310586 0.5 1 0 nan
out f32[8] rsqrt(x) => 1.6329932 nan 0.6324555 1 -inf 0 nan nan
out f32[8] sine(x) => 0.36627254 -0.6816388 0.5984721 0.84147096 -0 nan nan nan
out f32[8] sinh(x) => 0.38385108 -0.8223167 6.0502043 1.1752012 -0 inf -inf nan
out f32[8] tan(x) => 0.39362657 -0.93159646 -0.7470223 1.5574077 -0 nan nan nan
out f32[8] tanh(x) => 0.3583574 -0.63514894 0.9866143 0.7615942 -0 1 -1 nan
out f32[8] cbrt(x) => 0.72112477 -0.9085603 1.3572088 1 -0 inf -inf nan
out f32[8] erf(x) => 0.4041169 -0.71115565 0.999593 0.8427008 -0 1 -1 nan
out f32[8] atan2(x, y) => 0.24497867 -0.24497867 1.7681919 nan -3.1415927 1.5707964 -1.5707964 nan
out f32[8] power(x, y) => 0.22963966 -0.421875 0.6324555 1 -inf 0 -inf 1
out f32[8] hypot(x, y) => 1.5461646 3.0923293 2.5495098 nan 1 inf inf nan

case F64Functions 1
in x f64[8] => 0.375 -0.75 2.5 1 -0 inf -inf nan
in y f64[8] => 1.5 3 -0.5 nan -1 -2 3 0
out f64[8] acos(x) => 1.1863995522992576 2.4188584057763776 nan 0 1.5707963267948966 nan nan nan
out f64[8] acosh(x) => nan nan 1.566799236972411 0 nan inf nan nan
out f64[8] asin(x) => 0.3843967744956391 -0.848062078981481 nan 1.5707963267948966 -0 nan nan nan
out f64[8] asinh(x) => 0.36672460423013675 -0.6931471805599453 1.6472311463710958 0.881373587019543
    -0 inf -inf nan
out f64[8] atanh(x) => 0.3942286801821351 -0.9729550745276566 nan inf -0 nan nan nan
out f64[8] cosh(x) => 1.0711403467045868 1.2946832846768448 6.132289479663686 1.5430806348152437 1
    inf inf nan
out f64[8] cosine(x) => 0.9305076219123143 0.7316888688738209 -0.8011436155469337 0.5403023058681398
    1 nan nan nan
out f64[8] exponential(x) => 1.4549914146182013 0.4723665527410147 12.182493960703473
    2.718281828459045 1 inf 0 nan
out f64[8] exponential-minus-one(x) => 0.45499141461820136 -0.5276334472589853 11.182493960703473
    1.7182818284590453 -0 inf -1 nan
out f64[8] log(x) => -0.9808292530117262 nan 0.9162907318741551 0 -inf inf nan nan
out f64[8] log-plus-one(x) => 0.3184537311185346 -1.3862943611198906 1.252762968495368
    0.6931471805599453 -0 inf nan nan
out f64[8] logistic(x) => 0.5926665999540697 0.320821300824607 0.9241418199787566 0.7310585786300049
    0.5 1 0 nan
out f64[8] rsqrt(x) => 1.6329931618554523 nan 0.6324555320336759 1 -inf 0 nan nan
out f64[8] sine(x) => 0.36627252908604757 -0.6816387600233341 0.5984721441039565 0.8414709848078965
    -0 nan nan nan
out f64[8] sinh(x) => 0.38385106791361456 -0.82231673193583 6.0502044810397875 1.1752011936438014 -0
    inf -inf nan
out f64[8] tan(x) => 0.39362657592563277 -0.9315964599440725 -0.7470222972386603 1.5574077246549023
    -0 nan nan nan
out f64[8] tanh(x) => 0.35835739835078595 -0.6351489523872873 0.9866142981514303 0.7615941559557649
    -0 1 -1 nan
out f64[8] cbrt(x) => 0.7211247851537042 -0.9085602964160698 1.3572088082974534 1 -0 inf -inf nan
out f64[8] erf(x) => 0.40411690943482226 -0.7111556336535151 0.999593047982555 0.8427007929497148 -0
    1 -1 nan
out f64[8] atan2(x, y) => 0.24497866312686414 -0.24497866312686414 1.7681918866447774 nan
    -3.141592653589793 1.5707963267948966 -1.5707963267948966 nan
out f64[8] power(x, y) => 0.22963966338592295 -0.421875 0.6324555320336759 1 -inf 0 -inf 1
out f64[8] hypot(x, y) => 1.5461646096066226 3.092329219213245 2.5495097567963922 nan 1 inf inf nan

case C64Arithmetic 0
in x c64[3] => 1,2 -3,0.5 0,2
in y c64[3] => 1,2 -3,-1 4,0
in a f32[3] => 1 -0 inf
out c64[3] add(x, y) => 2,4 -6,-0.5 4,2
out c64[3] subtract(x, y) => 0,0 0,1.5 -4,2
out c64[3] multiply(x, y) => -3,4 9.5,1.5 0,8
out c64[3] negate(x) => -1,-2 3,-0.5 -0,-2
out f32[3] real(x) => 1 -3 0
out f32[3] imag(x) => 2 0.5 2
out f32[3] real(a) => 1 -0 inf
out f32[3] imag(a) => 0 0 0
out c64[3] complex(a, a) => 1,1 -0,-0 inf,inf
out c64[3] convert(a) => 1,0 -0,0 inf,0
out pred[3] compare(x, y), direction=EQ => 1 0 0
out pred[3] compare(x, y), direction=NE => 0 1 1
out c128[3] convert(x) => 1,2 -3,0.5 0,2

case C64Functions 1
in x c64[3] => 0.25,0.125 -1.5,0.75 0.5,-2
in y c64[3] => 2,-1 0.5,0.5 3,0
out c64[3] acos(x) => 1.3202384,-0.12867366 2.5950844,-1.1627921 1.3497777,1.4657154
out c64[3] acosh(x) => 0.12867366,1.3202384 1.1627921,2.5950844 1.4657154,-1.3497777
out c64[3] asin(x) => 0.250558,0.12867366 -1.024288,1.1627921 0.22101864,-1.4657154
out c64[3] asinh(x) => 0.24926773,0.12151348 -1.2650751,0.40291083 1.3618009,-1.2930421
out c64[3] atanh(x) => 0.25105065,0.13240866 -0.53159964,1.2251278 0.09641562,-1.1265564
out c64[3] cosh(x) => 1.0233656,0.03149437 1.7212319,-1.4513994 -0.46925798,-0.4738306
out c64[3] cosine(x) => 0.9764919,-0.031006092 0.091582276,0.8202568 3.3016374,1.7388095
out c64[3] exponential(x) => 1.2740071,0.16008553 0.16326186,0.15209417 -0.68611014,-1.499178
out c64[3] exponential-minus-one(x) => 0.27400702,0.16008553 -0.83673817,0.15209417
    -1.6861101,-1.499178
out c64[3] log(x) => -1.2747226,0.4636476 0.51703686,2.6779451 0.7234595,-1.3258177
out c64[3] log-plus-one(x) => 0.22811872,0.09966865 -0.10381968,2.158799 0.91629076,-0.9272952
out c64[3] logistic(x) => 0.56241626,0.030805018 0.1547971,0.11050859 0.86620563,-0.6390191
out c64[3] rsqrt(x) => 1.8408841,-0.4345738 0.17741401,-0.7515378 0.5489619,0.4286165
out c64[3] sine(x) => 0.24933933,0.1214297 -1.2914401,0.058168385 1.8036927,-3.1828694
out c64[3] sinh(x) => 0.25064135,0.12859115 -1.55797,1.6034936 -0.21685216,-1.0253474
out c64[3] tan(x) => 0.2511402,0.13232733 -0.10358062,1.562869 0.030215988,-0.97994083
out c64[3] tanh(x) => 0.24855033,0.11800593 -0.9881121,0.09838782 1.3212866,0.8508781
out c64[3] sqrt(x) => 0.51454276,0.12146707 0.29753235,1.2603672 1.1317139,-0.88361555
out c64[3] sign(x) => 0.8944272,0.4472136 -0.8944272,0.4472136 0.24253562,-0.9701425
out c64[3] cbrt(x) => 0.6460373,0.10064716 0.74534947,0.92520714 1.1504384,-0.5443319
out f32[3] abs(x) => 0.2795085 1.677051 2.0615528
out c64[3] divide(x, y) => 0.075,0.1 -0.75,2.25 0.16666667,-0.6666667
out c64[3] power(x, y) => -0.07329904,0.100274034 -0.009060188,0.33932042 -5.875,6.5
out c64[3] atan2(x, y) => 0.07560884,0.099764735 -1.413986,0.41385576 0.28165814,-0.7514207

case C128Arithmetic 0
in x c128[3] => 1,2 -3,0.5 0,2
in y c128[3] => 1,2 -3,-1 4,0
in a f64[3] => 1 -0 inf
out c128[3] add(x, y) => 2,4 -6,-0.5 4,2
out c128[3] subtract(x, y) => 0,0 0,1.5 -4,2
out c128[3] multiply(x, y) => -3,4 9.5,1.5 0,8
out c128[3] negate(x) => -1,-2 3,-0.5 -0,-2
out f64[3] real(x) => 1 -3 0
out f64[3] imag(x) => 2 0.5 2
out f64[3] real(a) => 1 -0 inf
out f64[3] imag(a) => 0 0 0
out c128[3] complex(a, a) => 1,1 -0,-0 inf,inf
out c128[3] convert(a) => 1,0 -0,0 inf,0
out pred[3] compare(x, y), direction=EQ => 1 0 0
out pred[3] compare(x, y), direction=NE => 0 1 1
out c64[3] convert(x) => 1,2 -3,0.5 0,2

case C128Functions 1
in x c128[3] => 0.25,0.125 -1.5,0.75 0.5,-2
in y c128[3] => 2,-1 0.5,0.5 3,0
out c128[3] acos(x) => 1.3202383326425147,-0.12867366489671092 2.595084383998309,-1.1627920981631037
    1.3497776911720127,1.4657153519472905
out c128[3] acosh(x) => 0.12867366489671092,1.3202383326425147 1.1627920981631037,2.595084383998309
    1.4657153519472905,-1.3497776911720127
out c128[3] asin(x) => 0.2505579941523819,0.12867366489671092 -1.0242880572034125,1.1627920981631037
    0.22101863562288385,-1.4657153519472905
out c128[3] asinh(x) => 0.24926773272845432,0.12151347484093104
    -1.2650750428933686,0.4029108301465699 1.3618009008578458,-1.2930420702371825
out c128[3] atanh(x) => 0.2510506510492588,0.13240866495289444
    -0.5315996311919018,1.2251278624101656 0.09641562020299617,-1.1265564408348223
out c128[3] cosh(x) => 1.0233656716502835,0.031494373247883053
    1.7212319305052317,-1.4513994075139918 -0.4692579782290534,-0.473830620416407
out c128[3] cosine(x) => 0.9764919114270164,-0.031006092991294427
    0.09158227260398998,0.8202568175066206 3.3016373329140944,1.7388095044743164
out c128[3] exponential(x) => 1.274007023100744,0.16008552648540006
    0.16326185449063912,0.15209416568738365 -0.6861101411498431,-1.4991780090003948
out c128[3] exponential-minus-one(x) => 0.2740070231007443,0.16008552648540006
    -0.8367381455093609,0.15209416568738365 -1.6861101411498431,-1.4991780090003948
out c128[3] log(x) => -1.2747225854627857,0.4636476090008061 0.5170368837652692,2.677945044588987
    0.7234594914681627,-1.3258176636680326
out c128[3] log-plus-one(x) => 0.22811871674079376,0.09966865249116202
    -0.1038196823891223,2.158798930342464 0.9162907318741551,-0.9272952180016122
out c128[3] logistic(x) => 0.5624162316474208,0.03080501828999169
    0.15479710423313564,0.11050859165713012 0.8662056162320153,-0.6390190451118547
out c128[3] rsqrt(x) => 1.840884130519852,-0.4345737935032803
    0.17741400827811002,-0.7515377992267845 0.5489618879741085,0.4286164901454076
out c128[3] sine(x) => 0.24933932072057638,0.12142970039163314
    -1.2914400857052224,0.058168384501671194 1.8036926955321817,-3.1828694483371494
out c128[3] sinh(x) => 0.2506413514504608,0.12859115323751702 -1.5579700760145927,1.6034935732013755
    -0.21685216292078974,-1.0253473885839877
out c128[3] tan(x) => 0.25114019282772937,0.13232733937905133
    -0.10358061868779704,1.5628689818694737 0.03021598732287757,-0.979940849961738
out c128[3] tanh(x) => 0.24855032883992254,0.11800592862901606
    -0.9881121005704793,0.09838781913967141 1.3212865837711916,0.8508781211449378
out c128[3] sqrt(x) => 0.5145427568178731,0.12146706793916141 0.2975323370029233,1.2603672050487593
    1.1317139242778693,-0.8836155308755134
out c128[3] sign(x) => 0.8944271909999159,0.4472135954999579 -0.894427190999916,0.447213595499958
    0.24253562503633297,-0.9701425001453319
out c128[3] cbrt(x) => 0.6460372563365515,0.10064715641445186 0.745349472940396,0.9252071154660542
    1.1504384603575446,-0.544331929587916
out f64[3] abs(x) => 0.2795084971874737 1.6770509831248424 2.0615528128088303
out c128[3] divide(x, y) => 0.07500000000000001,0.1 -0.75,2.25
    0.16666666666666666,-0.6666666666666666
out c128[3] power(x, y) => -0.07329903919522028,0.10027403630245688
    -0.009060187793646918,0.33932042057831296 -5.875,6.5
out c128[3] atan2(x, y) => 0.07560884507322031,0.0997647340739382
    -1.4139860006865475,0.41385575641898076 0.28165813074598406,-0.75142065110179

case FloatsSaturateToIntegers 0
in x f32[7] => nan inf -inf 300.7 -1.9 2147483648 -0.5
out s4[7] convert(x) => 0 7 -8 7 -1 7 0
out s8[7] convert(x) => 0 127 -128 127 -1 127 0
out u8[7] convert(x) => 0 255 0 255 0 255 0
out s32[7] convert(x) => 0 2147483647 -2147483648 300 -1 2147483647 0
out u32[7] convert(x) => 0 4294967295 0 300 0 2147483648 0
out s64[7] convert(x) => 0 9223372036854775807 -9223372036854775808 300 -1 2147483648 0
out u64[7] convert(x) => 0 18446744073709551615 0 300 0 2147483648 0

case NarrowingRoundsToEven 0
in x f32[11] => 1.0039062 1.0117188 1.0004883 1.0625 1.1875 464 465 65519 65520 -inf nan
out bf16[11] convert(x) => 1 1.0156 1 1.0625 1.1875 464 464 65536 65536 -inf nan
out f16[11] convert(x) => 1.0039 1.0117 1 1.0625 1.1875 464 465 65504 inf -inf nan
out f8e4m3fn[11] convert(x) => 1 1 1 1 1.25 448 nan nan nan nan nan
out f8e5m2[11] convert(x) => 1 1 1 1 1.25 448 448 inf inf -inf nan

case F32HalfIntegerPowers 1
in x f32[9] => 4 0.3 -0 0 -2 -inf inf nan 3e-26
let a = f32[] constant(0.5)
let as = f32[9] broadcast(a), dimensions={}
out f32[9] power(x, as) => 2 0.5477226 0 0 nan inf inf nan 1.7320508e-13
let b = f32[] constant(1.5)
let bs = f32[9] broadcast(b), dimensions={}
out f32[9] power(x, bs) => 8 0.16431677 0 0 nan inf inf nan 0
let c = f32[] constant(-0.5)
let cs = f32[9] broadcast(c), dimensions={}
out f32[9] power(x, cs) => 0.5 1.8257418 inf inf nan 0 0 nan 5.7735024e12
let d = f32[] constant(-1.5)
let ds = f32[9] broadcast(d), dimensions={}
out f32[9] power(x, ds) => 0.125 6.085806 inf inf nan 0 0 nan 1.9245007e38

case F64HalfIntegerPowers 1
in x f64[9] => 4 0.3 -0 0 -2 -inf inf nan 4e-206
let a = f64[] constant(0.5)
let as = f64[9] broadcast(a), dimensions={}
out f64[9] power(x, as) => 2 0.5477225575051661 0 0 nan inf inf nan 2e-103
let b = f64[] constant(1.5)
let bs = f64[9] broadcast(b), dimensions={}
out f64[9] power(x, bs) => 8 0.1643167672515498 0 0 nan inf inf nan 0
let c = f64[] constant(-0.5)
let cs = f64[9] broadcast(c), dimensions={}
out f64[9] power(x, cs) => 0.5 1.8257418583505538 inf inf nan 0 0 nan 5e102
let d = f64[] constant(-1.5)
let ds = f64[9] broadcast(d), dimensions={}
out f64[9] power(x, ds) => 0.125 6.0858061945018465 inf inf nan 0 0 nan 1.25e308

case RoundingHalves 0
in x f32[5] => 0.49999997 0.5 -0.5 2.5 8388609
out f32[5] round-nearest-afz(x) => 0 1 -1 3 8388609
out f32[5] round-nearest-even(x) => 0 0 -0 2 8388609

case ReducePrecision 0
in x f32[8] => 1.125 1.375 1.126 61440 61439 -1e-5 nan -inf
out f32[8] reduce-precision(x), exponent_bits=5, mantissa_bits=2 => 1 1.5 1.25 inf 57344 -0 nan -inf

case TotalOrder 0
in x f32[6] => -nan -inf -0 inf nan 0
in y f32[6] => -inf -1 0 nan nan -0
out pred[6] compare(x, y), direction=LT, type=TOTALORDER => 1 1 1 1 0 0
out pred[6] compare(x, y), direction=EQ, type=TOTALORDER => 0 0 0 0 1 0

case ClampAndSelect 0
in x f32[5] => -3 0.5 7 nan 1
in low f32[] => 0
in high f32[5] => 2 2 2 2 -1
in p pred[5] => 1 0 1 0 0
in no pred[] => 0
out f32[5] clamp(low, x, high) => 0 0.5 2 nan -1
out f32[5] select(p, x, high) => -3 2 7 2 -1
out f32[5] select(no, x, high) => 2 2 2 2 -1

case MultiplyAdd 0
in x f32[3] => 2 inf -1.5
in y f32[3] => 3 0 4
out f32[3] fma(x, y, x) => 8 nan -7.5

case FmaRoundsOnce 0
in x f32[2] => 0x1.000002p0 inf
in y f32[2] => -0x1.000004p0 -1
out f32[2] fma(x, x, y) => 0x1p-46 inf
in u f64[2] => 0x1.0000000000001p0 0x1p512
in v f64[2] => -0x1.0000000000002p0 -0x1p1023
out f64[2] fma(u, u, v) => 0x1p-104 0x1p1023
in a bf16[6] => 0x1.1p0 0x1.1p0 0x1.1p0 inf 0 3
in b bf16[6] => 0x1.1p0 0x1.1p0 0x1.1p0 1 -1 5
in c bf16[6] => 0x1p-100 -0x1p-100 0 -1 -0 -15
out bf16[6] fma(a, b, c) => 0x1.22p0 0x1.2p0 0x1.2p0 inf -0 0
in p f16[1] => 0x1.08p3
in q f16[1] => 0x1.04p3
in r f16[1] => 0x1p-22
out f16[1] fma(p, q, r) => 0x1.0c4p6

case Gamma 0.01
in x f64[17] => 0 -0 -1 inf -inf nan 1 2 0.125 1.25 5.5 8.75 9 1000000 -0.5 -3.25 -20.125
out f64[17] lgamma(x) => inf inf inf inf inf nan 0 0 2.0194183575538 -0.0982718364218131
  3.95781396761872 10.0731512396812 10.6046029027453 12815504.5691476 1.26551212348465
  -0.623153451320999 -40.6082851452806
out f64[17] digamma(x) => -inf inf nan inf nan nan -0.577215664901533 0.422784335098467
  -8.38849266329585 -0.227453533376265 1.61109314858175 2.11082382075886 2.14064147795561
  13.8155100579642 0.0364899739785765 4.46627587235028 10.6110774329126
in y f32[17] => 0 -0 -1 inf -inf nan 1 2 0.125 1.25 5.5 8.75 9 1000000 -0.5 -3.25 -20.125
out f32[17] lgamma(y) => inf inf inf inf inf nan 0 0 2.0194184 -0.098271836 3.957814 10.073151
  10.604603 12815505 1.2655121 -0.62315345 -40.608285

case GammaCalls 0.01
in x f32[2] => 0.5 10
out f32[2] custom-call(x), custom_call_target="cpu_lgamma_ffi" => 0.57236494 12.801827
out f32[2] custom-call(x), custom_call_target="cpu_digamma_ffi" => -1.96351 2.2517526
let sink = () custom-call(x), custom_call_target="dce_sink", custom_call_has_side_effect=true

case BlockScales 0
in x f32[12] => 0 -0 1 1.4 1.5 3 2.9 -2 inf nan 0x1p-126 0x1.8p127
out f8e8m0fnu[12] convert(x) => nan nan 1 1 2 4 2 nan nan nan 0x1p-126 nan
in bits u8[5] => 0 1 127 254 255
let scales = f8e8m0fnu[5] bitcast-convert(bits)
let wide = bf16[5] convert(scales)
out u16[5] bitcast-convert(wide) => 0x40 0x80 0x3f80 0x7f00 0x7fc0
in s f8e8m0fnu[5] => 0.25 1 4 0x1p100 nan
in t f8e8m0fnu[5] => 8 1 0.5 0x1p100 1
out f8e8m0fnu[5] multiply(s, t) => 2 1 2 nan nan
out f8e8m0fnu[5] subtract(s, t) => nan nan 4 nan nan
out f8e8m0fnu[5] negate(negate(s)) => nan nan nan nan nan
out f8e8m0fnu[5] abs(s) => 0.25 1 4 0x1p100 nan
out pred[5] compare(s, t), direction=GT, order=TOTAL => 0 0 1 0 1

case LargestBlockScales 0
in s f8e8m0fnu[4] => 0.25 4 1 2
let top = (f8e8m0fnu[2], s32[2]) topk(s), k=2
out s32[2] get-tuple-element(top), index=1 => 1 3
)cases";

}  // namespace hlo2cpp
