// Elementwise ops on integers and pred. Expected values: Python's unbounded integers, wrapped.
#include "tests/support/op_cases_text.h"

namespace hlo2cpp {

const char* const kIntegerOpCases = R"cases(
case PredLogic 0
in x pred[4] => 0 0 1 1
in y pred[4] => 0 1 0 1
out pred[4] add(x, y) => 0 1 1 1
out pred[4] multiply(x, y) => 0 0 0 1
out pred[4] and(x, y) => 0 0 0 1
out pred[4] or(x, y) => 0 1 1 1
out pred[4] xor(x, y) => 0 1 1 0
out pred[4] not(x) => 1 1 0 0
out pred[4] maximum(x, y) => 0 1 1 1
out pred[4] minimum(x, y) => 0 0 0 1
out pred[4] compare(x, y), direction=LT => 0 1 0 0
out f32[4] convert(x) => 0 0 1 1
out s8[4] convert(y) => 0 1 0 1

case S2EdgeCases 0
in x s2[7] => -2 1 1 -1 0 -1 -1
in y s2[7] => -1 -2 -2 0 0 -2 1
out s2[7] add(x, y) => 1 -1 -1 -1 0 1 0
out s2[7] subtract(x, y) => -1 -1 -1 -1 0 1 -2
out s2[7] multiply(x, y) => -2 -2 -2 0 0 -2 -1
out s2[7] divide(x, y) => -2 0 0 -1 -1 0 -1
out s2[7] remainder(x, y) => 0 1 1 -1 0 -1 0
out s2[7] power(x, y) => 0 1 1 1 1 1 -1
out s2[7] maximum(x, y) => -1 1 1 0 0 -1 1
out s2[7] minimum(x, y) => -2 -2 -2 -1 0 -2 -1
out s2[7] and(x, y) => -2 0 0 0 0 -2 1
out s2[7] or(x, y) => -1 -1 -1 -1 0 -1 -1
out s2[7] xor(x, y) => 1 -1 -1 -1 0 1 -2
out s2[7] shift-left(x, y) => 0 0 0 -1 0 0 -2
out s2[7] shift-right-logical(x, y) => 0 0 0 -1 0 0 1
out s2[7] shift-right-arithmetic(x, y) => -1 0 0 -1 0 -1 -1
out s2[7] abs(x) => -2 1 1 1 0 1 1
out s2[7] negate(x) => -2 -1 -1 1 0 1 1
out s2[7] sign(x) => -1 1 1 -1 0 -1 -1
out s2[7] not(x) => 1 -2 -2 0 -1 0 0
out s2[7] popcnt(x) => 1 1 1 -2 0 -2 -2
out s2[7] count-leading-zeros(x) => 0 1 1 0 -2 0 0
out pred[7] compare(x, y), direction=LT => 1 0 0 1 0 0 1
out s16[7] convert(x) => -2 1 1 -1 0 -1 -1
out f64[7] convert(x) => -2 1 1 -1 0 -1 -1

case S4EdgeCases 0
in x s4[7] => -8 7 -7 7 0 -1 3
in y s4[7] => -1 2 2 0 0 4 3
out s4[7] add(x, y) => 7 -7 -5 7 0 3 6
out s4[7] subtract(x, y) => -7 5 7 7 0 -5 0
out s4[7] multiply(x, y) => -8 -2 2 0 0 -4 -7
out s4[7] divide(x, y) => -8 3 -3 -1 -1 0 1
out s4[7] remainder(x, y) => 0 1 -1 7 0 -1 0
out s4[7] power(x, y) => 0 1 1 1 1 1 -5
out s4[7] maximum(x, y) => -1 7 2 7 0 4 3
out s4[7] minimum(x, y) => -8 2 -7 0 0 -1 3
out s4[7] and(x, y) => -8 2 0 0 0 4 3
out s4[7] or(x, y) => -1 7 -5 7 0 -1 3
out s4[7] xor(x, y) => 7 5 -5 7 0 -5 0
out s4[7] shift-left(x, y) => 0 -4 4 7 0 0 -8
out s4[7] shift-right-logical(x, y) => 0 1 2 7 0 0 0
out s4[7] shift-right-arithmetic(x, y) => -1 1 -2 7 0 -1 0
out s4[7] abs(x) => -8 7 7 7 0 1 3
out s4[7] negate(x) => -8 -7 7 -7 0 1 -3
out s4[7] sign(x) => -1 1 -1 1 0 -1 1
out s4[7] not(x) => 7 -8 6 -8 -1 0 -4
out s4[7] popcnt(x) => 1 3 2 3 0 4 2
out s4[7] count-leading-zeros(x) => 0 1 0 1 4 0 2
out pred[7] compare(x, y), direction=LT => 1 0 1 0 0 1 0
out s16[7] convert(x) => -8 7 -7 7 0 -1 3
out f64[7] convert(x) => -8 7 -7 7 0 -1 3

case S8EdgeCases 0
in x s8[7] => -128 127 -7 7 0 -1 3
in y s8[7] => -1 2 2 0 0 8 7
out s8[7] add(x, y) => 127 -127 -5 7 0 7 10
out s8[7] subtract(x, y) => -127 125 -9 7 0 -9 -4
out s8[7] multiply(x, y) => -128 -2 -14 0 0 -8 21
out s8[7] divide(x, y) => -128 63 -3 -1 -1 0 0
out s8[7] remainder(x, y) => 0 1 -1 7 0 -1 3
out s8[7] power(x, y) => 0 1 49 1 1 1 -117
out s8[7] maximum(x, y) => -1 127 2 7 0 8 7
out s8[7] minimum(x, y) => -128 2 -7 0 0 -1 3
out s8[7] and(x, y) => -128 2 0 0 0 8 3
out s8[7] or(x, y) => -1 127 -5 7 0 -1 7
out s8[7] xor(x, y) => 127 125 -5 7 0 -9 4
out s8[7] shift-left(x, y) => 0 -4 -28 7 0 0 -128
out s8[7] shift-right-logical(x, y) => 0 31 62 7 0 0 0
out s8[7] shift-right-arithmetic(x, y) => -1 31 -2 7 0 -1 0
out s8[7] abs(x) => -128 127 7 7 0 1 3
out s8[7] negate(x) => -128 -127 7 -7 0 1 -3
out s8[7] sign(x) => -1 1 -1 1 0 -1 1
out s8[7] not(x) => 127 -128 6 -8 -1 0 -4
out s8[7] popcnt(x) => 1 7 6 3 0 8 2
out s8[7] count-leading-zeros(x) => 0 1 0 5 8 0 6
out pred[7] compare(x, y), direction=LT => 1 0 1 0 0 1 1
out s16[7] convert(x) => -128 127 -7 7 0 -1 3
out f64[7] convert(x) => -128 127 -7 7 0 -1 3

case S16EdgeCases 0
in x s16[7] => -32768 32767 -7 7 0 -1 3
in y s16[7] => -1 2 2 0 0 16 15
out s16[7] add(x, y) => 32767 -32767 -5 7 0 15 18
out s16[7] subtract(x, y) => -32767 32765 -9 7 0 -17 -12
out s16[7] multiply(x, y) => -32768 -2 -14 0 0 -16 45
out s16[7] divide(x, y) => -32768 16383 -3 -1 -1 0 0
out s16[7] remainder(x, y) => 0 1 -1 7 0 -1 3
out s16[7] power(x, y) => 0 1 49 1 1 1 -3477
out s16[7] maximum(x, y) => -1 32767 2 7 0 16 15
out s16[7] minimum(x, y) => -32768 2 -7 0 0 -1 3
out s16[7] and(x, y) => -32768 2 0 0 0 16 3
out s16[7] or(x, y) => -1 32767 -5 7 0 -1 15
out s16[7] xor(x, y) => 32767 32765 -5 7 0 -17 12
out s16[7] shift-left(x, y) => 0 -4 -28 7 0 0 -32768
out s16[7] shift-right-logical(x, y) => 0 8191 16382 7 0 0 0
out s16[7] shift-right-arithmetic(x, y) => -1 8191 -2 7 0 -1 0
out s16[7] abs(x) => -32768 32767 7 7 0 1 3
out s16[7] negate(x) => -32768 -32767 7 -7 0 1 -3
out s16[7] sign(x) => -1 1 -1 1 0 -1 1
out s16[7] not(x) => 32767 -32768 6 -8 -1 0 -4
out s16[7] popcnt(x) => 1 15 14 3 0 16 2
out s16[7] count-leading-zeros(x) => 0 1 0 13 16 0 14
out pred[7] compare(x, y), direction=LT => 1 0 1 0 0 1 1
out s16[7] convert(x) => -32768 32767 -7 7 0 -1 3
out f64[7] convert(x) => -32768 32767 -7 7 0 -1 3

case S32EdgeCases 0
in x s32[7] => -2147483648 2147483647 -7 7 0 -1 3
in y s32[7] => -1 2 2 0 0 32 31
out s32[7] add(x, y) => 2147483647 -2147483647 -5 7 0 31 34
out s32[7] subtract(x, y) => -2147483647 2147483645 -9 7 0 -33 -28
out s32[7] multiply(x, y) => -2147483648 -2 -14 0 0 -32 93
out s32[7] divide(x, y) => -2147483648 1073741823 -3 -1 -1 0 0
out s32[7] remainder(x, y) => 0 1 -1 7 0 -1 3
out s32[7] power(x, y) => 0 1 49 1 1 1 1264544299
out s32[7] maximum(x, y) => -1 2147483647 2 7 0 32 31
out s32[7] minimum(x, y) => -2147483648 2 -7 0 0 -1 3
out s32[7] and(x, y) => -2147483648 2 0 0 0 32 3
out s32[7] or(x, y) => -1 2147483647 -5 7 0 -1 31
out s32[7] xor(x, y) => 2147483647 2147483645 -5 7 0 -33 28
out s32[7] shift-left(x, y) => 0 -4 -28 7 0 0 -2147483648
out s32[7] shift-right-logical(x, y) => 0 536870911 1073741822 7 0 0 0
out s32[7] shift-right-arithmetic(x, y) => -1 536870911 -2 7 0 -1 0
out s32[7] abs(x) => -2147483648 2147483647 7 7 0 1 3
out s32[7] negate(x) => -2147483648 -2147483647 7 -7 0 1 -3
out s32[7] sign(x) => -1 1 -1 1 0 -1 1
out s32[7] not(x) => 2147483647 -2147483648 6 -8 -1 0 -4
out s32[7] popcnt(x) => 1 31 30 3 0 32 2
out s32[7] count-leading-zeros(x) => 0 1 0 29 32 0 30
out pred[7] compare(x, y), direction=LT => 1 0 1 0 0 1 1
out s16[7] convert(x) => 0 -1 -7 7 0 -1 3
out f64[7] convert(x) => -2147483648 2147483647 -7 7 0 -1 3

case S64EdgeCases 0
in x s64[7] => -9223372036854775808 9223372036854775807 -7 7 0 -1 3
in y s64[7] => -1 2 2 0 0 64 63
out s64[7] add(x, y) => 9223372036854775807 -9223372036854775807 -5 7 0 63 66
out s64[7] subtract(x, y) => -9223372036854775807 9223372036854775805 -9 7 0 -65 -60
out s64[7] multiply(x, y) => -9223372036854775808 -2 -14 0 0 -64 189
out s64[7] divide(x, y) => -9223372036854775808 4611686018427387903 -3 -1 -1 0 0
out s64[7] remainder(x, y) => 0 1 -1 7 0 -1 3
out s64[7] power(x, y) => 0 1 49 1 1 1 -3237885987332494933
out s64[7] maximum(x, y) => -1 9223372036854775807 2 7 0 64 63
out s64[7] minimum(x, y) => -9223372036854775808 2 -7 0 0 -1 3
out s64[7] and(x, y) => -9223372036854775808 2 0 0 0 64 3
out s64[7] or(x, y) => -1 9223372036854775807 -5 7 0 -1 63
out s64[7] xor(x, y) => 9223372036854775807 9223372036854775805 -5 7 0 -65 60
out s64[7] shift-left(x, y) => 0 -4 -28 7 0 0 -9223372036854775808
out s64[7] shift-right-logical(x, y) => 0 2305843009213693951 4611686018427387902 7 0 0 0
out s64[7] shift-right-arithmetic(x, y) => -1 2305843009213693951 -2 7 0 -1 0
out s64[7] abs(x) => -9223372036854775808 9223372036854775807 7 7 0 1 3
out s64[7] negate(x) => -9223372036854775808 -9223372036854775807 7 -7 0 1 -3
out s64[7] sign(x) => -1 1 -1 1 0 -1 1
out s64[7] not(x) => 9223372036854775807 -9223372036854775808 6 -8 -1 0 -4
out s64[7] popcnt(x) => 1 63 62 3 0 64 2
out s64[7] count-leading-zeros(x) => 0 1 0 61 64 0 62
out pred[7] compare(x, y), direction=LT => 1 0 1 0 0 1 1
out s16[7] convert(x) => 0 -1 -7 7 0 -1 3
out f64[7] convert(x) => -9.223372036854776e+18 9.223372036854776e+18 -7 7 0 -1 3

case U2EdgeCases 0
in x u2[7] => 3 3 1 3 0 3 3
in y u2[7] => 3 2 2 0 0 2 1
out u2[7] add(x, y) => 2 1 3 3 0 1 0
out u2[7] subtract(x, y) => 0 1 3 3 0 1 2
out u2[7] multiply(x, y) => 1 2 2 0 0 2 3
out u2[7] divide(x, y) => 1 1 0 3 3 1 3
out u2[7] remainder(x, y) => 0 1 1 3 0 1 0
out u2[7] power(x, y) => 3 1 1 1 1 1 3
out u2[7] maximum(x, y) => 3 3 2 3 0 3 3
out u2[7] minimum(x, y) => 3 2 1 0 0 2 1
out u2[7] and(x, y) => 3 2 0 0 0 2 1
out u2[7] or(x, y) => 3 3 3 3 0 3 3
out u2[7] xor(x, y) => 0 1 3 3 0 1 2
out u2[7] shift-left(x, y) => 0 0 0 3 0 0 2
out u2[7] shift-right-logical(x, y) => 0 0 0 3 0 0 1
out u2[7] shift-right-arithmetic(x, y) => 3 3 0 3 0 3 3
out u2[7] abs(x) => 3 3 1 3 0 3 3
out u2[7] negate(x) => 1 1 3 1 0 1 1
out u2[7] sign(x) => 1 1 1 1 0 1 1
out u2[7] not(x) => 0 0 2 0 3 0 0
out u2[7] popcnt(x) => 2 2 1 2 0 2 2
out u2[7] count-leading-zeros(x) => 0 0 1 0 2 0 0
out pred[7] compare(x, y), direction=LT => 0 0 1 0 0 0 0
out s16[7] convert(x) => 3 3 1 3 0 3 3
out f64[7] convert(x) => 3 3 1 3 0 3 3

case U4EdgeCases 0
in x u4[7] => 15 15 9 7 0 15 3
in y u4[7] => 15 2 2 0 0 4 3
out u4[7] add(x, y) => 14 1 11 7 0 3 6
out u4[7] subtract(x, y) => 0 13 7 7 0 11 0
out u4[7] multiply(x, y) => 1 14 2 0 0 12 9
out u4[7] divide(x, y) => 1 7 4 15 15 3 1
out u4[7] remainder(x, y) => 0 1 1 7 0 3 0
out u4[7] power(x, y) => 15 1 1 1 1 1 11
out u4[7] maximum(x, y) => 15 15 9 7 0 15 3
out u4[7] minimum(x, y) => 15 2 2 0 0 4 3
out u4[7] and(x, y) => 15 2 0 0 0 4 3
out u4[7] or(x, y) => 15 15 11 7 0 15 3
out u4[7] xor(x, y) => 0 13 11 7 0 11 0
out u4[7] shift-left(x, y) => 0 12 4 7 0 0 8
out u4[7] shift-right-logical(x, y) => 0 3 2 7 0 0 0
out u4[7] shift-right-arithmetic(x, y) => 15 15 14 7 0 15 0
out u4[7] abs(x) => 15 15 9 7 0 15 3
out u4[7] negate(x) => 1 1 7 9 0 1 13
out u4[7] sign(x) => 1 1 1 1 0 1 1
out u4[7] not(x) => 0 0 6 8 15 0 12
out u4[7] popcnt(x) => 4 4 2 3 0 4 2
out u4[7] count-leading-zeros(x) => 0 0 0 1 4 0 2
out pred[7] compare(x, y), direction=LT => 0 0 0 0 0 0 0
out s16[7] convert(x) => 15 15 9 7 0 15 3
out f64[7] convert(x) => 15 15 9 7 0 15 3

case U8EdgeCases 0
in x u8[7] => 255 255 249 7 0 255 3
in y u8[7] => 255 2 2 0 0 8 7
out u8[7] add(x, y) => 254 1 251 7 0 7 10
out u8[7] subtract(x, y) => 0 253 247 7 0 247 252
out u8[7] multiply(x, y) => 1 254 242 0 0 248 21
out u8[7] divide(x, y) => 1 127 124 255 255 31 0
out u8[7] remainder(x, y) => 0 1 1 7 0 7 3
out u8[7] power(x, y) => 255 1 49 1 1 1 139
out u8[7] maximum(x, y) => 255 255 249 7 0 255 7
out u8[7] minimum(x, y) => 255 2 2 0 0 8 3
out u8[7] and(x, y) => 255 2 0 0 0 8 3
out u8[7] or(x, y) => 255 255 251 7 0 255 7
out u8[7] xor(x, y) => 0 253 251 7 0 247 4
out u8[7] shift-left(x, y) => 0 252 228 7 0 0 128
out u8[7] shift-right-logical(x, y) => 0 63 62 7 0 0 0
out u8[7] shift-right-arithmetic(x, y) => 255 255 254 7 0 255 0
out u8[7] abs(x) => 255 255 249 7 0 255 3
out u8[7] negate(x) => 1 1 7 249 0 1 253
out u8[7] sign(x) => 1 1 1 1 0 1 1
out u8[7] not(x) => 0 0 6 248 255 0 252
out u8[7] popcnt(x) => 8 8 6 3 0 8 2
out u8[7] count-leading-zeros(x) => 0 0 0 5 8 0 6
out pred[7] compare(x, y), direction=LT => 0 0 0 0 0 0 1
out s16[7] convert(x) => 255 255 249 7 0 255 3
out f64[7] convert(x) => 255 255 249 7 0 255 3

case U16EdgeCases 0
in x u16[7] => 65535 65535 65529 7 0 65535 3
in y u16[7] => 65535 2 2 0 0 16 15
out u16[7] add(x, y) => 65534 1 65531 7 0 15 18
out u16[7] subtract(x, y) => 0 65533 65527 7 0 65519 65524
out u16[7] multiply(x, y) => 1 65534 65522 0 0 65520 45
out u16[7] divide(x, y) => 1 32767 32764 65535 65535 4095 0
out u16[7] remainder(x, y) => 0 1 1 7 0 15 3
out u16[7] power(x, y) => 65535 1 49 1 1 1 62059
out u16[7] maximum(x, y) => 65535 65535 65529 7 0 65535 15
out u16[7] minimum(x, y) => 65535 2 2 0 0 16 3
out u16[7] and(x, y) => 65535 2 0 0 0 16 3
out u16[7] or(x, y) => 65535 65535 65531 7 0 65535 15
out u16[7] xor(x, y) => 0 65533 65531 7 0 65519 12
out u16[7] shift-left(x, y) => 0 65532 65508 7 0 0 32768
out u16[7] shift-right-logical(x, y) => 0 16383 16382 7 0 0 0
out u16[7] shift-right-arithmetic(x, y) => 65535 65535 65534 7 0 65535 0
out u16[7] abs(x) => 65535 65535 65529 7 0 65535 3
out u16[7] negate(x) => 1 1 7 65529 0 1 65533
out u16[7] sign(x) => 1 1 1 1 0 1 1
out u16[7] not(x) => 0 0 6 65528 65535 0 65532
out u16[7] popcnt(x) => 16 16 14 3 0 16 2
out u16[7] count-leading-zeros(x) => 0 0 0 13 16 0 14
out pred[7] compare(x, y), direction=LT => 0 0 0 0 0 0 1
out s16[7] convert(x) => -1 -1 -7 7 0 -1 3
out f64[7] convert(x) => 65535 65535 65529 7 0 65535 3

case U32EdgeCases 0
in x u32[7] => 4294967295 4294967295 4294967289 7 0 4294967295 3
in y u32[7] => 4294967295 2 2 0 0 32 31
out u32[7] add(x, y) => 4294967294 1 4294967291 7 0 31 34
out u32[7] subtract(x, y) => 0 4294967293 4294967287 7 0 4294967263 4294967268
out u32[7] multiply(x, y) => 1 4294967294 4294967282 0 0 4294967264 93
out u32[7] divide(x, y) => 1 2147483647 2147483644 4294967295 4294967295 134217727 0
out u32[7] remainder(x, y) => 0 1 1 7 0 31 3
out u32[7] power(x, y) => 4294967295 1 49 1 1 1 1264544299
out u32[7] maximum(x, y) => 4294967295 4294967295 4294967289 7 0 4294967295 31
out u32[7] minimum(x, y) => 4294967295 2 2 0 0 32 3
out u32[7] and(x, y) => 4294967295 2 0 0 0 32 3
out u32[7] or(x, y) => 4294967295 4294967295 4294967291 7 0 4294967295 31
out u32[7] xor(x, y) => 0 4294967293 4294967291 7 0 4294967263 28
out u32[7] shift-left(x, y) => 0 4294967292 4294967268 7 0 0 2147483648
out u32[7] shift-right-logical(x, y) => 0 1073741823 1073741822 7 0 0 0
out u32[7] shift-right-arithmetic(x, y) => 4294967295 4294967295 4294967294 7 0 4294967295 0
out u32[7] abs(x) => 4294967295 4294967295 4294967289 7 0 4294967295 3
out u32[7] negate(x) => 1 1 7 4294967289 0 1 4294967293
out u32[7] sign(x) => 1 1 1 1 0 1 1
out u32[7] not(x) => 0 0 6 4294967288 4294967295 0 4294967292
out u32[7] popcnt(x) => 32 32 30 3 0 32 2
out u32[7] count-leading-zeros(x) => 0 0 0 29 32 0 30
out pred[7] compare(x, y), direction=LT => 0 0 0 0 0 0 1
out s16[7] convert(x) => -1 -1 -7 7 0 -1 3
out f64[7] convert(x) => 4294967295 4294967295 4294967289 7 0 4294967295 3

case U64EdgeCases 0
in x u64[7] => 18446744073709551615 18446744073709551615 18446744073709551609 7 0
    18446744073709551615 3
in y u64[7] => 18446744073709551615 2 2 0 0 64 63
out u64[7] add(x, y) => 18446744073709551614 1 18446744073709551611 7 0 63 66
out u64[7] subtract(x, y) => 0 18446744073709551613 18446744073709551607 7 0 18446744073709551551
    18446744073709551556
out u64[7] multiply(x, y) => 1 18446744073709551614 18446744073709551602 0 0 18446744073709551552
    189
out u64[7] divide(x, y) => 1 9223372036854775807 9223372036854775804 18446744073709551615
    18446744073709551615 288230376151711743 0
out u64[7] remainder(x, y) => 0 1 1 7 0 63 3
out u64[7] power(x, y) => 18446744073709551615 1 49 1 1 1 15208858086377056683
out u64[7] maximum(x, y) => 18446744073709551615 18446744073709551615 18446744073709551609 7 0
    18446744073709551615 63
out u64[7] minimum(x, y) => 18446744073709551615 2 2 0 0 64 3
out u64[7] and(x, y) => 18446744073709551615 2 0 0 0 64 3
out u64[7] or(x, y) => 18446744073709551615 18446744073709551615 18446744073709551611 7 0
    18446744073709551615 63
out u64[7] xor(x, y) => 0 18446744073709551613 18446744073709551611 7 0 18446744073709551551 60
out u64[7] shift-left(x, y) => 0 18446744073709551612 18446744073709551588 7 0 0 9223372036854775808
out u64[7] shift-right-logical(x, y) => 0 4611686018427387903 4611686018427387902 7 0 0 0
out u64[7] shift-right-arithmetic(x, y) => 18446744073709551615 18446744073709551615
    18446744073709551614 7 0 18446744073709551615 0
out u64[7] abs(x) => 18446744073709551615 18446744073709551615 18446744073709551609 7 0
    18446744073709551615 3
out u64[7] negate(x) => 1 1 7 18446744073709551609 0 1 18446744073709551613
out u64[7] sign(x) => 1 1 1 1 0 1 1
out u64[7] not(x) => 0 0 6 18446744073709551608 18446744073709551615 0 18446744073709551612
out u64[7] popcnt(x) => 64 64 62 3 0 64 2
out u64[7] count-leading-zeros(x) => 0 0 0 61 64 0 62
out pred[7] compare(x, y), direction=LT => 0 0 0 0 0 0 1
out s16[7] convert(x) => -1 -1 -7 7 0 -1 3
out f64[7] convert(x) => 1.8446744073709552e+19 1.8446744073709552e+19 1.8446744073709552e+19 7 0
    1.8446744073709552e+19 3

case IntegerPowers 0
in x s32[7] => 1 -1 -1 0 2 3 3
in y s32[7] => -5 -3 -4 -1 -1 21 64
out s32[7] power(x, y) => 1 -1 1 0 0 1870418611 2038349057

case WideIntegersRoundOnce 0
in x s64[3] => 1152921573326323713 1152921573326323712 -1157425104234217473
in y u64[2] => 9223372586610589697 18446744073709551615
out f32[3] convert(x) => 0x1.000002p60 0x1p60 -0x1.01p60
out bf16[3] convert(x) => 0x1p60 0x1p60 -0x1.02p60
out f32[2] convert(y) => 0x1.000002p63 0x1p64

case MultiplyHigh 0
in xs8 s8[5] => -128 127 127 -127 79
in ys8 s8[5] => -128 127 -128 42 -23
out s8[5] mulhi(xs8, ys8) => 64 63 -64 -21 -8
in xu4 u4[5] => 0 15 15 1 4
in yu4 u4[5] => 0 15 0 5 6
out u4[5] mulhi(xu4, yu4) => 0 14 0 0 1
in xu32 u32[5] => 0 4294967295 4294967295 1 1327217884
in yu32 u32[5] => 0 4294967295 0 1431655765 1764265897
out u32[5] mulhi(xu32, yu32) => 0 4294967294 0 0 545188144
in xs32 s32[5] => -2147483648 2147483647 2147483647 -2147483647 1327217884
in ys32 s32[5] => -2147483648 2147483647 -2147483648 715827882 -383217751
out s32[5] mulhi(xs32, ys32) => 1073741824 1073741823 -1073741824 -357913941 -118420798
in xu64 u64[5] => 0 18446744073709551615 18446744073709551615 1 5700357409661599242
in yu64 u64[5] => 0 18446744073709551615 0 6148914691236517205 7577464332935448235
out u64[5] mulhi(xu64, yu64) => 0 18446744073709551614 0 0 2341565253147078142
in xs64 s64[5] => -9223372036854775808 9223372036854775807 9223372036854775807 -9223372036854775807
  5700357409661599242
in ys64 s64[5] => -9223372036854775808 9223372036854775807 -9223372036854775808 3074457345618258602
  -1645907703919327573
out s64[5] mulhi(xs64, ys64) => 4611686018427387904 4611686018427387903 -4611686018427387904
  -1537228672809129301 -508613451683721479
)cases";

}  // namespace hlo2cpp
