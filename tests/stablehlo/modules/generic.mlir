"builtin.module"() <{sym_name = "ops"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>) -> tensor<2x3xf32>, sym_name = "double", sym_visibility = "private"}> ({
  ^bb0(%arg16: tensor<2x3xf32>):
    %48 = "stablehlo.add"(%arg16, %arg16) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    "func.return"(%48) : (tensor<2x3xf32>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (tensor<2x3xf32>, tensor<2x2xf32>, tensor<1x2x1xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<2xi32>, tensor<3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<1x2xf32>, tensor<2x3xf32>, tensor<10xi1>, tensor<2xi4>, tensor<2xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2xf32>), sym_name = "main", sym_visibility = "public"}> ({
    %0 = "stablehlo.constant"() <{value = dense<[1.125000e+00, 3.750000e+00]> : tensor<2xf32>}> : () -> tensor<2xf32>
    %1 = "stablehlo.constant"() <{value = dense<[(1.000000e+00,2.000000e+00), (3.000000e+00,-4.000000e+00)]> : tensor<2xcomplex<f32>>}> : () -> tensor<2xcomplex<f32>>
    %2 = "stablehlo.constant"() <{value = dense<[-8, 7]> : tensor<2xi4>}> : () -> tensor<2xi4>
    %3 = "stablehlo.constant"() <{value = dense<true> : tensor<2xi1>}> : () -> tensor<2xi1>
    %4 = "stablehlo.constant"() <{value = dense<[true, false, false, false]> : tensor<4xi1>}> : () -> tensor<4xi1>
    %5 = "stablehlo.constant"() <{value = dense<1> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
    %6 = "stablehlo.constant"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
    %7 = "stablehlo.constant"() <{value = dense<[[[1.000000e+00, 1.000000e+01]]]> : tensor<1x1x2xf32>}> : () -> tensor<1x1x2xf32>
    %8 = "stablehlo.constant"() <{value = dense<[[1.000000e+00, 2.000000e+00, 3.000000e+00], [6.000000e+00, 5.000000e+00, 4.000000e+00]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
    %9 = "stablehlo.constant"() <{value = dense<0.000000e+00> : tensor<f32>}> : () -> tensor<f32>
    %10 = "stablehlo.constant"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
    %11 = "func.call"(%8) <{callee = @double}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %12 = "stablehlo.transpose"(%8) <{permutation = array<i64: 1, 0>}> : (tensor<2x3xf32>) -> tensor<3x2xf32>
    %13 = "stablehlo.dot_general"(%11, %12) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#stablehlo<precision HIGHEST>, #stablehlo<precision DEFAULT>]}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
    %14 = "stablehlo.reshape"(%8) : (tensor<2x3xf32>) -> tensor<1x6x1xf32>
    %15 = "stablehlo.convolution"(%14, %7) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[o, i, 0]->[b, 0, f]>, feature_group_count = 1 : i64, padding = dense<[[1, 0]]> : tensor<1x2xi64>, rhs_dilation = array<i64: 2>, window_reversal = array<i1: true>, window_strides = array<i64: 3>}> : (tensor<1x6x1xf32>, tensor<1x1x2xf32>) -> tensor<1x2x1xf32>
    %16 = "stablehlo.pad"(%8, %9) <{edge_padding_high = array<i64: 0, -1>, edge_padding_low = array<i64: 0, 1>, interior_padding = array<i64: 0, 1>}> : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x5xf32>
    %17 = "stablehlo.slice"(%16) <{limit_indices = array<i64: 2, 5>, start_indices = array<i64: 0, 1>, strides = array<i64: 1, 2>}> : (tensor<2x5xf32>) -> tensor<2x2xf32>
    %18 = "stablehlo.iota"() <{iota_dimension = 1 : i64}> : () -> tensor<2x3xi32>
    %19:2 = "stablehlo.reduce"(%8, %18, %9, %10) <{dimensions = array<i64: 1>}> ({
    ^bb0(%arg12: tensor<f32>, %arg13: tensor<i32>, %arg14: tensor<f32>, %arg15: tensor<i32>):
      %45 = "stablehlo.compare"(%arg12, %arg14) <{compare_type = #stablehlo<comparison_type FLOAT>, comparison_direction = #stablehlo<comparison_direction GT>}> : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %46 = "stablehlo.select"(%45, %arg12, %arg14) : (tensor<i1>, tensor<f32>, tensor<f32>) -> tensor<f32>
      %47 = "stablehlo.select"(%45, %arg13, %arg15) : (tensor<i1>, tensor<i32>, tensor<i32>) -> tensor<i32>
      "stablehlo.return"(%46, %47) : (tensor<f32>, tensor<i32>) -> ()
    }) : (tensor<2x3xf32>, tensor<2x3xi32>, tensor<f32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
    %20 = "stablehlo.reduce"(%8, %9) <{dimensions = array<i64: 0>}> ({
    ^bb0(%arg10: tensor<f32>, %arg11: tensor<f32>):
      %44 = "stablehlo.add"(%arg10, %arg11) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%44) : (tensor<f32>) -> ()
    }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<3xf32>
    %21:2 = "stablehlo.while"(%10, %8) ({
    ^bb0(%arg8: tensor<i32>, %arg9: tensor<2x3xf32>):
      %43 = "stablehlo.compare"(%arg8, %6) <{comparison_direction = #stablehlo<comparison_direction LT>}> : (tensor<i32>, tensor<i32>) -> tensor<i1>
      "stablehlo.return"(%43) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg6: tensor<i32>, %arg7: tensor<2x3xf32>):
      %39 = "stablehlo.add"(%arg6, %10) : (tensor<i32>, tensor<i32>) -> tensor<i32>
      %40 = "stablehlo.case"(%arg6) ({
        "stablehlo.return"(%arg7) : (tensor<2x3xf32>) -> ()
      }, {
        %42 = "stablehlo.add"(%arg7, %11) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
        "stablehlo.return"(%42) : (tensor<2x3xf32>) -> ()
      }, {
        %41 = "stablehlo.multiply"(%arg7, %8) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
        "stablehlo.return"(%41) : (tensor<2x3xf32>) -> ()
      }) : (tensor<i32>) -> tensor<2x3xf32>
      "stablehlo.return"(%39, %40) : (tensor<i32>, tensor<2x3xf32>) -> ()
    }) : (tensor<i32>, tensor<2x3xf32>) -> (tensor<i32>, tensor<2x3xf32>)
    %22 = "stablehlo.sort"(%8) ({
    ^bb0(%arg4: tensor<f32>, %arg5: tensor<f32>):
      %38 = "stablehlo.compare"(%arg4, %arg5) <{compare_type = #stablehlo<comparison_type TOTALORDER>, comparison_direction = #stablehlo<comparison_direction GE>}> : (tensor<f32>, tensor<f32>) -> tensor<i1>
      "stablehlo.return"(%38) : (tensor<i1>) -> ()
    }) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %23 = "stablehlo.gather"(%8, %5) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>}> : (tensor<2x3xf32>, tensor<1x2xi32>) -> tensor<1x2xf32>
    %24 = "stablehlo.scatter"(%8, %5, %23) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>}> ({
    ^bb0(%arg2: tensor<f32>, %arg3: tensor<f32>):
      %37 = "stablehlo.multiply"(%arg2, %arg3) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%37) : (tensor<f32>) -> ()
    }) : (tensor<2x3xf32>, tensor<1x2xi32>, tensor<1x2xf32>) -> tensor<2x3xf32>
    %25 = "stablehlo.reverse"(%4) <{dimensions = array<i64: 0>}> : (tensor<4xi1>) -> tensor<4xi1>
    %26 = "stablehlo.concatenate"(%4, %3, %25) <{dimension = 0 : i64}> : (tensor<4xi1>, tensor<2xi1>, tensor<4xi1>) -> tensor<10xi1>
    %27 = "stablehlo.fft"(%1) <{fft_length = array<i64: 2>, fft_type = #stablehlo<fft_type FFT>}> : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
    %28 = "stablehlo.imag"(%27) : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
    %29 = "stablehlo.reduce_window"(%8, %9) <{padding = dense<[[0, 0], [0, 1]]> : tensor<2x2xi64>, window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1, 2>}> ({
    ^bb0(%arg0: tensor<f32>, %arg1: tensor<f32>):
      %36 = "stablehlo.add"(%arg0, %arg1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%36) : (tensor<f32>) -> ()
    }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
    %30 = "stablehlo.dynamic_slice"(%8, %10, %10) <{slice_sizes = array<i64: 2, 1>}> : (tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> tensor<2x1xf32>
    %31 = "stablehlo.broadcast_in_dim"(%30) <{broadcast_dimensions = array<i64: 0, 1>}> : (tensor<2x1xf32>) -> tensor<2x3xf32>
    %32 = "stablehlo.reduce_precision"(%0) <{exponent_bits = 5 : i32, mantissa_bits = 2 : i32}> : (tensor<2xf32>) -> tensor<2xf32>
    %33 = "stablehlo.tuple"(%10, %32) : (tensor<i32>, tensor<2xf32>) -> tuple<tensor<i32>, tensor<2xf32>>
    %34 = "stablehlo.get_tuple_element"(%33) <{index = 1 : i32}> : (tuple<tensor<i32>, tensor<2xf32>>) -> tensor<2xf32>
    %35:2 = "stablehlo.optimization_barrier"(%10, %34) : (tensor<i32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>)
    "func.return"(%11, %13, %15, %17, %19#0, %19#1, %20, %21#1, %22, %23, %24, %26, %2, %28, %29, %31, %35#1) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<1x2x1xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<2xi32>, tensor<3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<1x2xf32>, tensor<2x3xf32>, tensor<10xi1>, tensor<2xi4>, tensor<2xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
