// Reductions, order, products and routines. Expected values: NumPy and SciPy, or the definition.
#include "tests/support/op_cases_text.h"

namespace hlo2cpp {

const char* const kNumericOpCases = R"cases(
case Reductions 0
def sum { a = f32[] parameter(0) b = f32[] parameter(1) r = f32[] add(a, b) }
def max { a = f32[] parameter(0) b = f32[] parameter(1) r = f32[] maximum(a, b) }
in x f32[2,3,5] => 0 0 2 4 -4 -3 3 4 -2 -2 3 -1 -2 3 -2 -1 1 0 -4 -4 3 2 3 0 3 -2 0 3 -3 -2
in zero f32[] => 0
in least f32[] => -inf
out f32[3] reduce(x, zero), dimensions={0,2}, to_apply=sum => -6 11 -3
out f32[2,5] reduce(x, least), dimensions={1}, to_apply=max => 3 3 4 4 -2 3 2 3 0 3
out f32[2,3,5] reduce-window(x, zero), window={size=1x3x1 pad=0_0x2_0x0_0}, to_apply=sum => 0 0 2 4
    -4 -3 3 6 2 -6 0 2 4 5 -8 -1 1 0 -4 -4 2 3 3 -4 -1 0 3 6 -7 -3
out f32[2,3,5] reduce-window(x, least), window={size=1x1x5 pad=0_0x0_0x0_4}, to_apply=max => 4 4 4 4
    -4 4 4 4 -2 -2 3 3 3 3 -2 1 1 0 -4 -4 3 3 3 3 3 3 3 3 -2 -2

case ArgMax 0
def f { a = f32[] parameter(0) i = s32[] parameter(1) b = f32[] parameter(2) j = s32[] parameter(3)
    p = pred[] compare(a, b), direction=GT m = f32[] select(p, a, b) k = s32[] select(p, i, j) r =
    (f32[], s32[]) tuple(m, k) }
in x f32[2,3] => 1 5 2 -1 -4 -3
in least f32[] => -inf
in none s32[] => -1
let i = s32[2,3] iota(), iota_dimension=1
out (f32[2], s32[2]) reduce(x, i, least, none), dimensions={1}, to_apply=f => 5 -1 | 1 0

case Windows 0
def sum { a = s32[] parameter(0) b = s32[] parameter(1) r = s32[] add(a, b) }
def ge { a = s32[] parameter(0) b = s32[] parameter(1) r = pred[] compare(a, b), direction=GE }
in x s32[5] => 1 20 3 20 500
in zero s32[] => 0
in source s32[4] => 1 2 4 8
out s32[3] reduce-window(x, zero), window={size=3 stride=2 pad=1_1}, to_apply=sum => 21 43 520
out s32[2] reduce-window(x, zero), window={size=2 pad=-1_0 rhs_dilate=2}, to_apply=sum => 40 503
out s32[3] reduce-window(x, zero), window={size=3 stride=3 lhs_dilate=2}, to_apply=sum => 21 3 520
out s32[5] select-and-scatter(x, source, zero), window={size=3 pad=1_0}, select=ge, scatter=sum => 0
    7 0 0 8

case WindowsThatReachTheEndKeepTheirOrder 0
def first { a = s32[] parameter(0) b = s32[] parameter(1) zero = s32[] constant(0) p = pred[]
    compare(a, zero), direction=EQ r = s32[] select(p, b, a) }
def sum { a = s32[] parameter(0) b = s32[] parameter(1) r = s32[] add(a, b) }
def ge { a = s32[] parameter(0) b = s32[] parameter(1) r = pred[] compare(a, b), direction=GE }
in x s32[3] => 7 7 0
in y s32[3] => 0 5 6
in zero s32[] => 0
in source s32[3] => 1 2 4
out s32[3] reduce-window(y, zero), window={size=3 pad=0_2}, to_apply=first => 5 5 6
out s32[3] select-and-scatter(x, source, zero), window={size=3 pad=0_2}, select=ge, scatter=sum => 1
    2 4

case SortIsStable 0
def less { a = f32[] parameter(0) b = f32[] parameter(1) i = s32[] parameter(2) j = s32[]
    parameter(3) r = pred[] compare(a, b), direction=LT }
def greater { a = f32[] parameter(0) b = f32[] parameter(1) r = pred[] compare(a, b), direction=GT,
    type=TOTALORDER }
in x f32[5] => 2 0 2 -0 -1
in i s32[5] => 0 1 2 3 4
in y f32[3,2] => -0 1 nan -nan 0 inf
out (f32[5], s32[5]) sort(x, i), dimensions={0}, is_stable=true, to_apply=less => -1 0 -0 2 2 | 4 1
    3 0 2
out f32[3,2] sort(y), dimensions={0}, to_apply=greater => nan inf 0 1 -0 -nan

case TopKPrefersTheLowerIndex 0
in x f32[2,5] => 1 inf nan 1 0 2 7 2 7 -3
out (f32[2,3], s32[2,3]) topk(x), k=3, largest=true => nan inf 1 7 7 2 | 2 1 0 1 3 0
out (f32[2,2], s32[2,2]) topk(x), k=2, largest=false => 0 1 -3 2 | 4 0 4 0
out (f32[2,1], s32[2,1]) custom-call(x), custom_call_target="TopK" => nan 7 | 2 1

case RandomBitsFromTheZeroState 0
in two u64[2] => 0 0
in three u64[3] => 0 0 0
out (u64[2], u32[4]) rng-bit-generator(two), algorithm=rng_three_fry => 0 2 | 0x6b200159 0x99ba4efe
    0x508efb2c 0xc0de3f32
out (u64[2], u32[2,2]) rng-bit-generator(two), algorithm=rng_three_fry => 0 2 | 0x6b200159
    0x508efb2c 0x99ba4efe 0xc0de3f32
out (u64[2], u8[3]) rng-bit-generator(two), algorithm=rng_three_fry => 0 2 | 0x59 0xfe 0x2c
out (u64[2], u64[1]) rng-bit-generator(two), algorithm=rng_three_fry => 0 1 | 0x99ba4efe6b200159
out (u64[3], u32[3]) rng-bit-generator(three), algorithm=rng_philox => 0 1 0 | 0x6627e8d5 0xe169c58d
    0xbc57ac4c
out (u64[2], u64[2]) rng-bit-generator(two), algorithm=rng_default => 0 1 | 0xe169c58d6627e8d5
    0x9b00dbd8bc57ac4c

case F32BatchedDot 1
in x f32[3,2,2] => -3 0 4 -3 -1 -1 4 -3 0 -2 -4 2
in y f32[2,5,3] => -4 -2 0 0 -3 4 2 4 -4 2 -2 0 4 -2 2 -3 -2 4 -1 0 -2 -3 -1 1 0 2 -1 1 2 4
out f32[2,2,5] dot(x, y), lhs_batch_dims={1}, lhs_contracting_dims={0}, rhs_batch_dims={0},
    rhs_contracting_dims={2} => 14 3 -10 -4 -10 2 -5 4 2 -2 -36 4 -20 12 -4 23 -1 14 -8 -1

case BF16BatchedDot 1
in x bf16[3,2,2] => -1 -4 2 0 3 0 -1 -4 0 1 2 3
in y bf16[2,5,3] => -3 1 3 -2 -1 3 1 0 2 0 4 2 -4 -3 0 3 -4 2 2 3 3 -3 0 3 -1 -3 0 -4 -3 3
out f32[2,2,5] dot(x, y), lhs_batch_dims={1}, lhs_contracting_dims={0}, rhs_batch_dims={0},
    rhs_contracting_dims={2} => 6 -1 -1 12 -5 15 11 -2 2 16 14 7 0 1 1 22 -3 9 12 21

case S8BatchedDot 0
in x s8[3,2,2] => 60 90 90 90 -60 0 30 -60 120 -120 90 30
in y s8[2,5,3] => -60 60 -30 90 120 -60 0 -90 60 30 90 90 120 120 120 -90 -120 0 -30 120 90 -30 30
    30 120 -120 0 60 0 120
out s32[2,2,5] dot(x, y), lhs_batch_dims={1}, lhs_contracting_dims={0}, rhs_batch_dims={0},
    rhs_contracting_dims={2} => -10800 -9000 12600 7200 14400 -1800 15300 -7200 -8100 -3600 -11700
    9000 900 7200 16200 -900 -7200 -3600 18000 9000

case C64BatchedDot 1
in x c64[3,2,2] => 4,3 3,3 0,-2 3,-4 -4,2 1,3 -2,0 -2,-3 2,-3 2,-1 3,2 -3,-2
in y c64[2,5,3] => -4,-2 2,-1 2,4 -3,0 1,3 -1,-3 0,2 -4,4 1,-4 -2,-2 0,-3 -1,-2 1,-2 -4,-4 -1,4 1,-2
    2,4 -1,2 -4,-3 2,2 0,2 1,-3 -3,-3 -1,-1 3,-4 3,-1 -2,0 1,1 -4,1 3,0
out c64[2,2,5] dot(x, y), lhs_batch_dims={1}, lhs_contracting_dims={0}, rhs_batch_dims={0},
    rhs_contracting_dims={2} => 0,-10 -33,-22 -8,-27 -4,-3 44,14 7,-7 -22,-8 -24,-11 5,-18 19,-10
    -15,-6 -14,10 -1,-1 -20,-8 19,2 10,-28 -18,-9 -11,7 -10,-27 9,3

case Convolutions 1
in x f32[2,2,5] => -3 1 0 3 2 2 1 -1 -2 0 1 -1 -3 -4 -4 -3 -1 -2 -3 -2
in w f32[2,2,2] => 2 -2 4 1 -3 4 3 2
in h f32[2,1,2] => -3 3 2 2
out f32[2,2,3] convolution(x, w), window={size=2 stride=2 pad=1_0}, dim_labels=bf0_oi0->bf0 => 8 5
    -6 -8 -2 -7 -5 -2 -14 -2 -16 -17
out f32[6,2,2] convolution(x, w), window={size=2 lhs_dilate=2 rhs_dilate=3 rhs_reversal=1},
    dim_labels=bf0_oi0->0fb => 8 -5 -8 -2 -4 -14 -3 3 -1 1 6 -6 -2 -20 -15 3 -1 4 -2 -16 4 -16 -6 6
out f32[2,2,4] convolution(x, h), window={size=2}, dim_labels=bf0_oi0->bf0, feature_group_count=2 =>
    12 -3 9 -3 6 0 -6 -4 -6 -6 -3 0 -8 -6 -10 -10
out f32[1,2,4] convolution(x, w), window={size=2}, dim_labels=bf0_oi0->bf0, batch_group_count=2 => 1
    5 -12 -6 -18 -16 -19 -17

case CublasProducts 1
in a f32[2,3] => 0.5 0.25 -0.25 1 1 0.5
in b f32[3,3] => -1 0 1 -4 -4 0 1 -3 -2
in c f32[2,3] => -3 4 0 -2 3 4
in v f32[3] => -2 4 2
out f32[2,3] custom-call(a, b, c), custom_call_target="__cublas$gemm",
    backend_config={"gemm_backend_config": {"alpha_real": 2, "beta": -1, "epilogue": "DEFAULT",
    "dot_dimension_numbers": {"lhs_contracting_dimensions": ["1"], "rhs_contracting_dimensions":
    ["0"]}}} => -0.5 -4.5 2 -7 -14 -4
out f32[2,3] custom-call(a, b, v), custom_call_target="__cublas$lt$matmul",
    backend_config={"gemm_backend_config": {"alpha_real": 1, "beta": 0, "epilogue": "BIAS_RELU",
    "dot_dimension_numbers": {"lhs_contracting_dimensions": ["1"], "rhs_contracting_dimensions":
    ["0"]}}} => 0 3.75 3 0 0 2
out f32[2,3] custom-call(a, b), custom_call_target="__cublas$lt$matmul",
    backend_config={"gemm_backend_config": {"alpha_real": 1, "beta": 0, "epilogue": "SILU",
    "dot_dimension_numbers": {"lhs_contracting_dimensions": ["1"], "rhs_contracting_dimensions":
    ["0"]}}} => -0.2590826 -0.109455876 0.7310586 -0.04944124 -0.022385757 0
out (f32[2,3], f32[2,3]) custom-call(a, b, v), custom_call_target="__cublas$lt$matmul",
    backend_config={"gemm_backend_config": {"alpha_real": 1, "beta": 0, "epilogue": "BIAS_GELU_AUX",
    "dot_dimension_numbers": {"lhs_contracting_dimensions": ["1"], "rhs_contracting_dimensions":
    ["0"]}}} => -0.00021925208 3.7497807 2.9963627 -6.278311e-13 -0.100428425 1.9545977 | -3.75 3.75
    3 -6.5 -1.5 2

case BatchNorm 1
in x f32[5,2] => 3 0 4 -3 -4 4 0 -1 2 -2
in scale f32[2] => 2 -1
in offset f32[2] => 1 3
in mean f32[2] => 0.5 -1
in variance f32[2] => 3.75 0.75
in dy f32[5,2] => 1 3 3 -3 4 2 2 -3 4 -1
out f32[5,2] batch-norm-inference(x, scale, offset, mean, variance), epsilon=0.25, feature_index=1
    => 3.5 2 4.5 5 -3.5 -2 0.5 3 2.5 4
out (f32[5,2], f32[2], f32[2]) batch-norm-training(x, scale, offset), epsilon=0.25, feature_index=1
    => 2.3926213 2.8379118 3.0889318 4.053573 -2.481553 1.21703 0.3036894 3.2431324 1.6963106
    3.6483526 | 1 -0.4 | 8 5.84
out (f32[5,2], f32[2], f32[2]) batch-norm-grad(x, scale, mean, variance, dy), epsilon=0.25,
    feature_index=1 => -1.8 0.6 0.2 -5.4 1.2 17.6 -0.8 2.6 1.2 -3.4 | 0 20 | 14 -2

case FourierTransforms 1
in x f32[2,5] => 4 -2 -4 3 1 -1 4 4 -4 1
in z c64[2,3] => 3,-3 2,-1 1,2 0,4 0,4 -2,-3
out c64[2,3] fft(z), fft_type=FFT, fft_length={3} => 6,-2 -1.0980762,-4.3660254 4.0980763,-2.6339746
    -2,5 7.0621777,1.7679492 -5.0621777,5.232051
out c64[2,3] fft(z), fft_type=IFFT, fft_length={2,3} => 0.6666667,0.5 -0.1606836,0.4330127
    0.99401695,-0.4330127 1.3333334,-1.1666666 1.526709,-1.3110043 -1.3600423,-1.0223291
out c64[2,3] fft(x), fft_type=RFFT, fft_length={2,5} => 6,0 5.045085,-0.58778524
    -0.54508495,0.95105654 -2,0 3.954915,14.523118 9.545085,-10.739137
out f32[2,5] fft(z), fft_type=IRFFT, fft_length={5} => 1.8 0.4338012 1.0723525 -0.9195661 0.6134124
    -0.8 -0.16913453 -2.3289378 1.8345107 1.4635618
out f32[2,4] fft(z), fft_type=IRFFT, fft_length={2,4} => 0.75 -0.25 -0.25 1.25 1.25 1.25 0.25 -1.25

case CholeskyOfABatch 1
in a f32[2,2,2] => 4 2 2 10 1 2 2 1
out f32[2,2,2] cholesky(a), lower=true => 2 0 1 3 nan nan nan nan
out f32[2,2,2] cholesky(a), lower=false => 2 1 0 3 nan nan nan nan

case F32LinearAlgebra 4
in a f32[3,3] => 1 4 2 2 -3 -1 3 1 8
in b f32[3,2] => -0.5 -0.5 -0.5 2.5 0.5 -3.5
in h f32[3,3] => 34 -16 8 -16 35 4 8 4 17
out f32[3,2] triangular-solve(a, b), left_side=true, lower=true, transpose_a=ADJOINT => -1.0625
    2.7708333 0.1875 -0.9791667 0.0625 -0.4375
out f32[3,3] triangular-solve(a, h), unit_diagonal=true, transpose_a=NO_TRANSPOSE => 34 -152 -212
    -16 99 135 8 -28 -27
out f32[3,2] custom-call(a, b), custom_call_target="lapack_strsm_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={diag = 78 : ui8, side = 76 : ui8, trans_x =
    84 : ui8, uplo = 85 : ui8} => -0.5 -0.5 -0.5 -1.5 0.125 -0.5
out (f32[3,3], s32[]) custom-call(h), custom_call_target="lapack_spotrf_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={uplo = 76 : ui8} => 5.8309517 -16 8
    -2.7439773 5.241239 4 1.3719887 1.4814638 3.5948453 | 0
out (f32[3,2], s32[2], s32[]) custom-call(b), custom_call_target="lapack_sgetrf_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={} => -0.5 -0.5 -1 -4 1 -0.75 | 1 3 | 0
out (f32[3,2], f32[2]) custom-call(b), custom_call_target="lapack_sgeqrf_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={} => 0.8660254 -3.1754265 0.36602542
    -2.9439204 -0.36602542 -0.564597 | 1.5773503 1.516565
in packed f32[3,2] => 0.8660254 -3.1754265 0.36602542 -2.9439204 -0.36602542 -0.564597
in tau f32[2] => 1.5773503 1.516565
out f32[3,2] custom-call(packed, tau), custom_call_target="lapack_sorgqr_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={} => -0.57735026 0.792594 -0.57735026
    -0.22645542 0.57735026 0.5661385
out f32[3,3] custom-call(packed, tau, a), custom_call_target="lapack_sormqr_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={left = false, transpose = true} => 2.2007933
    0.08575713 4.018601 -3.3363664 -1.2597989 -1.1320634 -2.5083861 4.31721 7.0049767
in unfixed s32[3] => 0 0 0
out (f32[3,3], s32[3], f32[3]) custom-call(a, unfixed), custom_call_target="lapack_sgeqp3_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={} => -8.306623 -2.287331 -2.8892605
    -0.097024985 4.5572047 -1.2307315 0.7761999 0.5585327 -2.0340781 | 3 2 1 | 1.2407717 1.5244381 0
out (f32[3,3], f32[2], s32[]) custom-call(a), custom_call_target="lapack_sgehrd_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={high = 3 : i32, low = 1 : i32} => 1
    -3.8829014 -2.2188008 -3.6055512 4.6153846 -4.076923 0.5351838 -6.076923 0.3846154 | 1.5547003 0
    | 0
out (f32[3,3], f32[3], f32[2], f32[2], s32[]) custom-call(h),
    custom_call_target="lapack_ssytrd_ffi", api_version=API_VERSION_TYPED_FFI, backend_config={uplo
    = 85 : ui8} => 47.6 -9.2 0.618034 -16 21.4 -8.944272 8 4 17 | 47.6 21.4 17 | -9.2 -8.944272 | 0
    1.4472136 | 0
out (f32[3,3], f32[3], f32[2], f32[2], s32[]) custom-call(h),
    custom_call_target="lapack_ssytrd_ffi", api_version=API_VERSION_TYPED_FFI, backend_config={uplo
    = 76 : ui8} => 34 -16 8 17.888544 28.2 4 -0.23606798 -9.6 23.8 | 34 28.2 23.8 | 17.888544 -9.6 |
    1.8944272 0 | 0
let eigen = (f32[3,3], f32[3], s32[]) custom-call(h), custom_call_target="lapack_ssyevd_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={mode = 86 : ui8, uplo = 76 : ui8}
out f32[3] get-tuple-element(eigen), index=1 => 9.0892935 26.172106 50.7386
let vectors = f32[3,3] get-tuple-element(eigen), index=0
out f32[3,3] abs(vectors) => 0.5153653 0.48069352 0.70945925 0.43245637 0.5688475 0.699567 0.7398514
    0.6673427 0.08528527
let svd = (f32[3,2], f32[2], f32[3,2], f32[2,2], s32[]) custom-call(b),
    custom_call_target="lapack_sgesdd_ffi", api_version=API_VERSION_TYPED_FFI, backend_config={mode
    = 83 : ui8}
out f32[2] get-tuple-element(svd), index=1 => 4.377301 0.58243877
let u = f32[3,2] get-tuple-element(svd), index=2
let vt = f32[2,2] get-tuple-element(svd), index=3
out f32[3,2] dot(u, vt), lhs_contracting_dims={1}, rhs_contracting_dims={0} => -0.9509565 -0.2392074
    -0.29851982 0.5436003 0.081040934 -0.8045362
in dl f32[3] => 9 4 1
in d f32[3] => 1 2 3
in du f32[3] => 2 -1 9
let solved = (f32[3], f32[3], f32[3], f32[3,2], s32[]) custom-call(dl, d, du, b),
    custom_call_target="lapack_sgtsv_ffi", api_version=API_VERSION_TYPED_FFI, backend_config={}
out f32[3,2] get-tuple-element(solved), index=3 => 0.0882353 0.6764706 -0.29411766 -0.5882353
    0.2647059 -0.9705882

case C64LinearAlgebra 4
in a c64[3,3] => 8,-2 -1,-1 2,4 -3,-1 -6,-2 4,-2 -1,3 -4,-3 10,1
in b c64[3,2] => -1.5,4 3.5,2 2.5,-1 1.5,-4 -0.5,-3 -0.5,0
in h c64[3,3] => 37,0 -23,-7 -6,-6 -23,7 41,0 2,4 -6,6 2,-4 37,0
out c64[3,2] triangular-solve(a, b), left_side=true, lower=true, transpose_a=ADJOINT =>
    -0.022714036,0.5947874 0.44321492,0.36196855 -0.33465347,0.24653466 -0.38663366,0.5163366
    -0.01980198,-0.3019802 -0.04950495,-0.004950495
out c64[3,3] triangular-solve(a, h), unit_diagonal=true, transpose_a=NO_TRANSPOSE => 37,0 14,30
    -196,-246 -23,7 11,-16 64,168 -6,6 -10,-4 121,8
out c64[3,2] custom-call(a, b), custom_call_target="lapack_ctrsm_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={diag = 78 : ui8, side = 76 : ui8, trans_x =
    84 : ui8, uplo = 85 : ui8} => -0.29411766,0.42647058 0.3529412,0.3382353 -0.22352941,0.21911764
    -0.061764706,0.5720588 0.18316832,-0.41831684 -0.11881188,-0.43811882
out (c64[3,3], s32[]) custom-call(h), custom_call_target="lapack_cpotrf_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={uplo = 76 : ui8} => 6.0827627,0 -23,-7 -6,-6
    -3.7811768,1.150793 5.037696,0 2,4 -0.9863939,0.9863939 -0.5686856,-0.2789778 5.886665,0 | 0
out (c64[3,2], s32[2], s32[]) custom-call(b), custom_call_target="lapack_cgetrf_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={} => -1.5,4 3.5,2 -0.42465752,-0.46575344
    2.0547945,-1.520548 -0.6164383,0.3561644 0.7484277,0.5471698 | 1 2 | 0
out (c64[3,2], c64[2]) custom-call(b), custom_call_target="lapack_cgeqrf_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={} => 5.894913,0 1.8236063,-4.58022
    -0.3181349,-0.036855012 -3.232034,0 -0.11745878,0.34214938 0.3289436,0.16050065 |
    1.2544566,-0.67855114 1.55408,-0.5707919
in packed c64[3,2] => 5.894913,0 1.8236063,-4.58022 -0.3181349,-0.036855012 -3.232034,0
    -0.11745878,0.34214938 0.3289436,0.16050065
in tau c64[2] => 1.2544566,-0.67855114 1.55408,-0.5707919
out c64[3,2] custom-call(packed, tau), custom_call_target="lapack_cungqr_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={} => -0.25445664,0.67855114
    -0.26488432,0.12465144 0.42409444,-0.16963778 -0.46521702,0.54089826 -0.0848189,-0.50891334
    -0.6143536,-0.16694391
out c64[3,3] custom-call(packed, tau, a), custom_call_target="lapack_cunmqr_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={left = false, transpose = true} =>
    -0.4725759,-4.7629104 3.6901097,-0.86115396 2.6038203,6.7788625 1.1918714,0.7878408
    -1.7693225,3.209056 6.8738875,-2.698125 5.869023,-4.352999 -5.16907,1.746327
    7.2681875,0.10235489
in unfixed s32[3] => 0 0 0
out (c64[3,3], s32[3], c64[3]) custom-call(a, unfixed), custom_call_target="lapack_cgeqp3_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={} => -11.874342,0 0.7579367,1.2632279
    5.810848,3.7054684 0.227808,-0.20982847 9.264437,0 -0.009186353,1.0288715 0.6846294,-0.12530449
    0.45958847,-0.42035645 -4.2947507,0 | 3 1 2 | 1.1684303,0.33686078 1.4279895,-0.13632566
    1.9924493,-0.12265561
out (c64[3,3], c64[2], s32[]) custom-call(a), custom_call_target="lapack_cgehrd_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={high = 3 : i32, low = 1 : i32} => 8,-2
    -2.6832817,1.3416408 -3.4785054,-0.9486833 4.472136,0 2.5,-4.5 5.23259,2.2627418
    0.07868933,-0.41202265 10.606602,0 1.5,3.5 | 1.6708204,0.2236068 1.4962883,-0.8681578 | 0
out (c64[3,3], f32[3], f32[2], c64[2], s32[]) custom-call(h),
    custom_call_target="lapack_chetrd_ffi", api_version=API_VERSION_TYPED_FFI, backend_config={uplo
    = 85 : ui8} => 23.956522,0 18.859846,0 -0.6221458,-0.30292606 -23,7 54.04348,0 -9.591663,0 -6,6
    2,-4 37,0 | 23.956522 54.04348 37 | 18.859846 -9.591663 | 1.921745,0.38779664
    1.2085145,0.4170288 | 0
out (c64[3,3], f32[3], f32[2], c64[2], s32[]) custom-call(h),
    custom_call_target="lapack_chetrd_ffi", api_version=API_VERSION_TYPED_FFI, backend_config={uplo
    = 76 : ui8} => 37,0 -23,-7 -6,-6 25.495098,0 42.846153,0 2,4 0.13869299,-0.10370428 -3.0343204,0
    35.153847,0 | 37 42.846153 35.153847 | 25.495098 -3.0343204 | 1.9021342,-0.2745626
    1.2425712,0.9701336 | 0
let eigen = (c64[3,3], f32[3], s32[]) custom-call(h), custom_call_target="lapack_cheevd_ffi",
    api_version=API_VERSION_TYPED_FFI, backend_config={mode = 86 : ui8, uplo = 76 : ui8}
out f32[3] get-tuple-element(eigen), index=1 => 14.066597 35.180187 65.75321
let vectors = c64[3,3] get-tuple-element(eigen), index=0
out f32[3,3] abs(vectors) => 0.74005204 0.12073201 0.6616243 0.6449552 0.32620534 0.6911026
    0.19067161 0.9375574 0.2909132
let svd = (c64[3,2], f32[2], c64[3,2], c64[2,2], s32[]) custom-call(b),
    custom_call_target="lapack_cgesdd_ffi", api_version=API_VERSION_TYPED_FFI, backend_config={mode
    = 83 : ui8}
out f32[2] get-tuple-element(svd), index=1 => 7.988201 2.3850875
let u = c64[3,2] get-tuple-element(svd), index=2
let vt = c64[2,2] get-tuple-element(svd), index=3
out c64[3,2] dot(u, vt), lhs_contracting_dims={1}, rhs_contracting_dims={0} =>
    -0.32548872,0.50198036 0.487933,0.1219662 0.052527416,-0.25957882 0.40897483,-0.6929864
    -0.108917885,-0.74837786 0.30092296,0.09487057
in dl c64[3] => 9,0 4,0 1,0
in d c64[3] => 1,0 2,0 3,0
in du c64[3] => 2,0 -1,0 9,0
let solved = (c64[3], c64[3], c64[3], c64[3,2], s32[]) custom-call(dl, d, du, b),
    custom_call_target="lapack_cgtsv_ffi", api_version=API_VERSION_TYPED_FFI, backend_config={}
out c64[3,2] get-tuple-element(solved), index=3 => 1.4411764,-2.3529413 -0.9705882,-2.235294
    -1.4705882,3.1764705 2.235294,2.1176472 0.32352942,-2.0588236 -0.9117647,-0.7058824
)cases";

}  // namespace hlo2cpp
