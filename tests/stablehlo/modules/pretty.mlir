// Each op that has a syntax or attributes of its own. export.py writes it in the other forms.
module @ops {
  func.func private @double(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
    %0 = stablehlo.add %x, %x : tensor<2x3xf32>
    return %0 : tensor<2x3xf32>
  }

  func.func public @main() -> (tensor<2x3xf32>, tensor<2x2xf32>, tensor<1x2x1xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<2xi32>, tensor<3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<1x2xf32>, tensor<2x3xf32>, tensor<10xi1>, tensor<2xi4>, tensor<2xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2xf32>) {
    %x = stablehlo.constant dense<[[1.0, 2.0, 3.0], [6.0, 5.0, 4.0]]> : tensor<2x3xf32>
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %one = stablehlo.constant dense<1> : tensor<i32>
    %doubled = call @double(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>

    %t = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
    %product = stablehlo.dot_general %doubled, %t, contracting_dims = [1] x [0], precision = [HIGHEST, DEFAULT] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>

    %signal = stablehlo.reshape %x : (tensor<2x3xf32>) -> tensor<1x6x1xf32>
    %taps = stablehlo.constant dense<[[[1.0, 10.0]]]> : tensor<1x1x2xf32>
    %filtered = stablehlo.convolution(%signal, %taps) dim_numbers = [b, 0, f]x[o, i, 0]->[b, 0, f], window = {stride = [3], pad = [[1, 0]], rhs_dilate = [2], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x6x1xf32>, tensor<1x1x2xf32>) -> tensor<1x2x1xf32>

    %padded = stablehlo.pad %x, %zero, low = [0, 1], high = [0, -1], interior = [0, 1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x5xf32>
    %sliced = stablehlo.slice %padded [0:2, 1:5:2] : (tensor<2x5xf32>) -> tensor<2x2xf32>

    %columns = stablehlo.iota dim = 1 : tensor<2x3xi32>
    %best:2 = stablehlo.reduce(%x init: %zero), (%columns init: %one) across dimensions = [1] : (tensor<2x3xf32>, tensor<2x3xi32>, tensor<f32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
     reducer(%a: tensor<f32>, %b: tensor<f32>) (%i: tensor<i32>, %j: tensor<i32>) {
      %wins = stablehlo.compare GT, %a, %b, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %value = stablehlo.select %wins, %a, %b : tensor<i1>, tensor<f32>
      %index = stablehlo.select %wins, %i, %j : tensor<i1>, tensor<i32>
      stablehlo.return %value, %index : tensor<f32>, tensor<i32>
    }
    %sums = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<2x3xf32>, tensor<f32>) -> tensor<3xf32>

    // The loop and the branches use values from round them, one of which is no constant.
    %three = stablehlo.constant dense<3> : tensor<i32>
    %loop:2 = stablehlo.while(%n = %one, %total = %x) : tensor<i32>, tensor<2x3xf32>
    cond {
      %more = stablehlo.compare LT, %n, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %more : tensor<i1>
    } do {
      %next = stablehlo.add %n, %one : tensor<i32>
      %chosen = "stablehlo.case"(%n) ({
        stablehlo.return %total : tensor<2x3xf32>
      }, {
        %plus = stablehlo.add %total, %doubled : tensor<2x3xf32>
        stablehlo.return %plus : tensor<2x3xf32>
      }, {
        %times = stablehlo.multiply %total, %x : tensor<2x3xf32>
        stablehlo.return %times : tensor<2x3xf32>
      }) : (tensor<i32>) -> tensor<2x3xf32>
      stablehlo.return %next, %chosen : tensor<i32>, tensor<2x3xf32>
    }

    %sorted = "stablehlo.sort"(%x) <{dimension = -1 : i64}> ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %before = stablehlo.compare GE, %a, %b, TOTALORDER : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %before : tensor<i1>
    }) : (tensor<2x3xf32>) -> tensor<2x3xf32>

    %where = stablehlo.constant dense<[[1, 1]]> : tensor<1x2xi32>
    %gathered = "stablehlo.gather"(%x, %where) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>}> : (tensor<2x3xf32>, tensor<1x2xi32>) -> tensor<1x2xf32>
    %scattered = "stablehlo.scatter"(%x, %where, %gathered) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>}> ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %both = stablehlo.multiply %a, %b : tensor<f32>
      stablehlo.return %both : tensor<f32>
    }) : (tensor<2x3xf32>, tensor<1x2xi32>, tensor<1x2xf32>) -> tensor<2x3xf32>

    %bits = stablehlo.constant dense<[true, false, false, false]> : tensor<4xi1>
    %trues = stablehlo.constant dense<true> : tensor<2xi1>
    %backwards = stablehlo.reverse %bits, dims = [0] : tensor<4xi1>
    %flags = stablehlo.concatenate %bits, %trues, %backwards, dim = 0 : (tensor<4xi1>, tensor<2xi1>, tensor<4xi1>) -> tensor<10xi1>
    %nibbles = stablehlo.constant dense<[-8, 7]> : tensor<2xi4>

    %pair = stablehlo.constant dense<[(1.0, 2.0), (3.0, -4.0)]> : tensor<2xcomplex<f32>>
    %spectrum = stablehlo.fft %pair, type = FFT, length = [2] : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
    %imaginary = stablehlo.imag %spectrum : (tensor<2xcomplex<f32>>) -> tensor<2xf32>

    %pooled = "stablehlo.reduce_window"(%x, %zero) <{padding = dense<[[0, 0], [0, 1]]> : tensor<2x2xi64>, window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1, 2>}> ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %sum = stablehlo.add %a, %b : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>

    %column = stablehlo.dynamic_slice %x, %one, %one, sizes = [2, 1] : (tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> tensor<2x1xf32>
    %spread = stablehlo.broadcast_in_dim %column, dims = [0, 1] : (tensor<2x1xf32>) -> tensor<2x3xf32>

    %fine = stablehlo.constant dense<[1.125, 0x40700000]> : tensor<2xf32>
    %coarse = stablehlo.reduce_precision %fine, format = e5m2 : tensor<2xf32>
    %bundle = stablehlo.tuple %one, %coarse : tuple<tensor<i32>, tensor<2xf32>>
    %second = stablehlo.get_tuple_element %bundle[1] : (tuple<tensor<i32>, tensor<2xf32>>) -> tensor<2xf32>
    %fenced:2 = stablehlo.optimization_barrier %one, %second : tensor<i32>, tensor<2xf32>

    return %doubled, %product, %filtered, %sliced, %best#0, %best#1, %sums, %loop#1, %sorted, %gathered, %scattered, %flags, %nibbles, %imaginary, %pooled, %spread, %fenced#1 : tensor<2x3xf32>, tensor<2x2xf32>, tensor<1x2x1xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<2xi32>, tensor<3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<1x2xf32>, tensor<2x3xf32>, tensor<10xi1>, tensor<2xi4>, tensor<2xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2xf32>
  }
}
