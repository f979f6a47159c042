// Data movement, indexing, tuples and control flow. Expected values: the definitions.
#include "tests/support/op_cases_text.h"

namespace hlo2cpp {

const char* const kMovementOpCases = R"cases(
case Rearranging 0
in x s32[2,3] => 1 2 3 4 5 6
in v s32[2] => 7 8
in p s32[] => 9
let c = s32[2,1] constant({{-1}, {-2}})
out s32[3,2] reshape(x) => 1 2 3 4 5 6
out s32[3,2] transpose(x), dimensions={1,0} => 1 4 2 5 3 6
out s32[2,3] reverse(x), dimensions={1} => 3 2 1 6 5 4
out s32[1,2] slice(x), slice={[1:2], [0:3:2]} => 4 6
out s32[2,3] broadcast(v), dimensions={0} => 7 7 7 8 8 8
out s32[2,4] concatenate(c, x), dimensions={1} => -1 1 2 3 -2 4 5 6
out s32[3,5] pad(x, p), padding=1_0x-1_1_1 => 9 9 9 9 9 9 2 9 3 9 9 5 9 6 9
out s32[2,3] copy(x) => 1 2 3 4 5 6
out f32[2,3] iota(), iota_dimension=0 => 0 0 0 1 1 1
out s32[] get-dimension-size(x), dimensions={1} => 3
out s32[] size(), value={7} => 7

case EmptyArrays 0
def sum { a = f32[] parameter(0) b = f32[] parameter(1) r = f32[] add(a, b) }
in x f32[2,0] =>
in p f32[] => 0
out f32[0,2] transpose(x), dimensions={1,0} =>
out f32[2,1] pad(x, p), padding=0_0x1_0 => 0 0
out f32[2] reduce(x, p), dimensions={1}, to_apply=sum => 0 0
out f32[2,2] dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={1} => 0 0 0 0

case Bitcasts 0
in x f32[2,3]{1,0} => 1 2 3 4 5 6
in w u32[1] => 0x04030201
in b u8[1,2] => 0x21 0xf3
out f32[3,2]{0,1} bitcast(x) => 1 4 2 5 3 6
out f32[6]{0} bitcast(x) => 1 2 3 4 5 6
out u32[2,3] bitcast-convert(x) => 0x3f800000 0x40000000 0x40400000 0x40800000 0x40a00000 0x40c00000
out u8[1,4] bitcast-convert(w) => 1 2 3 4
out u16[1] bitcast-convert(b) => 0xf321
out s4[1,2,2] bitcast-convert(b) => 1 2 3 -1

case DynamicSlicesClampTheirStarts 0
in x s32[5] => 1 2 3 4 5
in u s32[2] => 8 9
in inside s32[] => 1
in negative s32[] => -2
in huge u64[] => 18446744073709551615
out s32[2] dynamic-slice(x, inside), dynamic_slice_sizes={2} => 2 3
out s32[2] dynamic-slice(x, negative), dynamic_slice_sizes={2} => 1 2
out s32[2] dynamic-slice(x, huge), dynamic_slice_sizes={2} => 4 5
out s32[5] dynamic-update-slice(x, u, inside) => 1 8 9 4 5
out s32[5] dynamic-update-slice(x, u, negative) => 8 9 3 4 5
out s32[5] dynamic-update-slice(x, u, huge) => 1 2 3 8 9

case GathersClampTheirStarts 0
in x f32[3,4] => 0 1 2 3 10 11 12 13 20 21 22 23
in i s32[3] => 2 -1 7
in j s32[2,2] => 1 9 0 1
out f32[3,4] gather(x, i), offset_dims={1}, collapsed_slice_dims={0}, start_index_map={0},
    index_vector_dim=1, slice_sizes={1,4} => 20 21 22 23 0 1 2 3 20 21 22 23
out f32[2,2] gather(x, j), offset_dims={0}, collapsed_slice_dims={0}, start_index_map={1,0},
    index_vector_dim=0, slice_sizes={1,2} => 1 12 2 13
out f32[3] gather(x, i), offset_dims={}, collapsed_slice_dims={1}, start_index_map={1},
    operand_batching_dims={0}, start_indices_batching_dims={0}, index_vector_dim=1,
    slice_sizes={1,1} => 2 10 23

case ScatterDropsWindowsThatStickOut 0
def sum { a = s32[] parameter(0) b = s32[] parameter(1) r = s32[] add(a, b) }
in x s32[5] => 100 200 300 400 500
in i s32[5,1] => 1 4 -1 2 1
in u s32[5,2] => 1 2 3 4 5 6 7 8 10 20
out s32[5] scatter(x, i, u), update_window_dims={1}, inserted_window_dims={},
    scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=sum => 100 211 329 408 500

case VariadicBatchedScatter 0
def f { a = s32[] parameter(0) b = f32[] parameter(1) c = s32[] parameter(2) d = f32[] parameter(3)
    e = s32[] subtract(a, c) r = (s32[], f32[]) tuple(e, d) }
in x s32[2,3] => 1 2 3 4 5 6
in y f32[2,3] => 0 0 0 0 0 0
in i u8[2,1] => 2 0
in u s32[2] => 10 20
in v f32[2] => 0.5 1.5
out (s32[2,3], f32[2,3]) scatter(x, y, i, u, v), update_window_dims={}, inserted_window_dims={1},
    scatter_dims_to_operand_dims={1}, input_batching_dims={0}, scatter_indices_batching_dims={0},
    index_vector_dim=1, to_apply=f => 1 2 -7 -16 5 6 | 0 0 0.5 1.5 0 0

case TuplesAndTokens 0
in t (s32[], (f32[2], pred[])) => 7 | 1.5 2 | 1
let k = token[] after-all()
let inner = (f32[2], pred[]) get-tuple-element(t), index=1
let v = f32[2] get-tuple-element(inner), index=0
let s = (f32[2], f32[2], u32[]) copy-start(v)
out (token[], (f32[2], pred[]), f32[2]) tuple(k, inner, v) => 1.5 2 | 1 | 1.5 2
out (f32[2], pred[]) opt-barrier(inner) => 1.5 2 | 1
out f32[2] add-dependency(v, k) => 1.5 2
out f32[2] copy-done(s) => 1.5 2
out f32[2] domain(v), domain={kind="sharding", entry={replicated}, exit={replicated}} => 1.5 2
out f32[2] custom-call(v), custom_call_target="Sharding" => 1.5 2

case CallsAndMaps 0
def f { b = f32[2] parameter(1) a = f32[2] parameter(0) r = f32[2] subtract(a, b) }
def g { a = f32[2] parameter(0) r = f32[2] multiply(a, a) }
def h { a = f32[] parameter(0) b = f32[] parameter(1) r = pred[] compare(a, b), direction=GT }
def twice { a = f32[] parameter(0) r = f32[] add(a, a) }
def nested { a = f32[] parameter(0) r = f32[] call(a), to_apply=twice }
in x f32[2] => 5 1
in y f32[2] => 2 3
out f32[2] call(x, y), to_apply=f => 3 -2
out f32[2] fusion(x), kind=kLoop, calls=g => 25 1
out pred[2] map(x, y), dimensions={0}, to_apply=h => 1 0
out f32[2] map(x), dimensions={0}, to_apply=nested => 10 2

case Conditionals 0
def minus { a = s32[] parameter(0) r = s32[] negate(a) }
def square { a = s32[] parameter(0) r = s32[] multiply(a, a) }
in yes pred[] => 1
in no pred[] => 0
in zero s32[] => 0
in x s32[] => -3
in y s32[] => 5
out s32[] conditional(yes, x, y), true_computation=minus, false_computation=square => 3
out s32[] conditional(no, x, y), true_computation=minus, false_computation=square => 25
out s32[] conditional(zero, x, y), branch_computations={minus, square} => 3
out s32[] conditional(x, x, y), branch_computations={minus, square} => 25
out s32[] conditional(y, y, x), branch_computations={minus, square} => 9

case WhileLoops 0
def small { t = (s32[], s32[]) parameter(0) a = s32[] get-tuple-element(t), index=0 n = s32[]
    constant(20) r = pred[] compare(a, n), direction=LT }
def step { t = (s32[], s32[]) parameter(0) a = s32[] get-tuple-element(t), index=0 b = s32[]
    get-tuple-element(t), index=1 c = s32[] add(a, b) r = (s32[], s32[]) tuple(b, c) }
in fibonacci (s32[], s32[]) => 0 | 1
in finished (s32[], s32[]) => 20 | 1
out (s32[], s32[]) while(fibonacci), condition=small, body=step => 21 | 34
out (s32[], s32[]) while(finished), condition=small, body=step => 20 | 1

case CollectivesOnOneDevice 0
def sum { a = f32[] parameter(0) b = f32[] parameter(1) r = f32[] add(a, b) }
in x f32[2] => 1 2
let gathering = (f32[2], f32[2]) all-gather-start(x), replica_groups={{0}}, dimensions={0}
let reducing = f32[2] all-reduce-start(x), replica_groups={{0}}, to_apply=sum
out f32[2] all-gather-done(gathering) => 1 2
out f32[2] all-reduce-done(reducing) => 1 2
out f32[2] all-gather(x), replica_groups={{0}}, dimensions={0} => 1 2
out f32[2] all-reduce(x), replica_groups={}, to_apply=sum => 1 2
out f32[2] all-to-all(x), replica_groups={{0}}, dimensions={0} => 1 2
out f32[2] reduce-scatter(x), replica_groups={{0}}, dimensions={0}, to_apply=sum => 1 2
out f32[2] collective-broadcast(x), replica_groups={{0}} => 1 2
out f32[2] collective-permute(x), source_target_pairs={{0,0}} => 1 2
out f32[2] collective-permute(x), source_target_pairs={} => 0 0
out u32[] partition-id() => 0
out u32[] replica-id() => 0
)cases";

}  // namespace hlo2cpp
