// Plans a cart-pole's swing-up with IPOPT, on sparse first and second derivatives from JAX.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "IpIpoptApplication.hpp"
#include "IpTNLP.hpp"
#include "swing.h"

namespace {

using Ipopt::Index;

constexpr Index kVariables = SWING_EVALUATE_SPARSE_JACOBIAN_COLUMNS;
constexpr Index kDefects = SWING_EVALUATE_SPARSE_JACOBIAN_ROWS;
constexpr Index kJacobianSize = SWING_EVALUATE_SPARSE_JACOBIAN_NONZEROS;
constexpr Index kHessianSize = SWING_CURVATURE_SPARSE_HESSIAN_NONZEROS;

// The variables of one knot.
enum : Index { kPosition, kAngle, kSpeed, kSpin, kForce, kKnotSize };
constexpr Index kKnots = kVariables / kKnotSize;
constexpr std::array<double, kKnotSize> kLimits = {2, 1e20, 1e20, 1e20, 20};
constexpr std::array<double, kForce> kGoal = {1, M_PI, 0, 0};

class SwingUp : public Ipopt::TNLP {
 public:
  bool get_nlp_info(Index& variables, Index& defects, Index& jacobian_size, Index& hessian_size,
                    IndexStyleEnum& style) override {
    variables = kVariables;
    defects = kDefects;
    jacobian_size = kJacobianSize;
    hessian_size = kHessianSize;
    style = C_STYLE;
    return true;
  }

  bool get_bounds_info(Index /*variables*/, double* lower, double* upper, Index /*defects*/,
                       double* least_defects, double* greatest_defects) override {
    for (Index i = 0; i < kVariables; ++i) lower[i] = -(upper[i] = kLimits[i % kKnotSize]);
    for (Index i = 0; i < kForce; ++i) {
      lower[i] = upper[i] = 0;
      lower[kVariables - kKnotSize + i] = upper[kVariables - kKnotSize + i] = kGoal[i];
    }
    std::fill_n(least_defects, kDefects, 0);
    std::fill_n(greatest_defects, kDefects, 0);
    return true;
  }

  // A straight line to the goal.
  bool get_starting_point(Index /*variables*/, bool /*wants_x*/, double* x, bool /*wants_duals*/,
                          double* /*lower_duals*/, double* /*upper_duals*/, Index /*defects*/,
                          bool /*wants_multipliers*/, double* /*multipliers*/) override {
    for (Index i = 0; i < kVariables; ++i) {
      const Index knot = i / kKnotSize, part = i % kKnotSize;
      x[i] = part == kForce ? 0 : kGoal[part] * knot / (kKnots - 1);
    }
    return true;
  }

  bool eval_f(Index /*variables*/, const double* x, bool /*is_new*/, double& cost) override {
    return Evaluate(x, &cost, gradient_.data(), defects_.data(), jacobian_.data());
  }
  bool eval_grad_f(Index /*variables*/, const double* x, bool /*is_new*/,
                   double* gradient) override {
    return Evaluate(x, &cost_, gradient, defects_.data(), jacobian_.data());
  }
  bool eval_g(Index /*variables*/, const double* x, bool /*is_new*/, Index /*count*/,
              double* defects) override {
    return Evaluate(x, &cost_, gradient_.data(), defects, jacobian_.data());
  }

  // IPOPT asks once for each pattern. After that, the model writes straight to IPOPT's arrays.
  bool eval_jac_g(Index /*variables*/, const double* x, bool /*is_new*/, Index /*defects*/,
                  Index size, Index* rows, Index* columns, double* jacobian) override {
    if (jacobian != nullptr)
      return Evaluate(x, &cost_, gradient_.data(), defects_.data(), jacobian);
    std::copy_n(swing_evaluate_sparse_jacobian_row_indices, size, rows);
    std::copy_n(swing_evaluate_sparse_jacobian_column_indices, size, columns);
    return true;
  }

  bool eval_h(Index /*variables*/, const double* x, bool /*is_new*/, double cost_weight,
              Index /*defects*/, const double* multipliers, bool /*are_new*/, Index size,
              Index* rows, Index* columns, double* hessian) override {
    if (hessian != nullptr) {
      return model_.Curvature({{x, kVariables}, cost_weight, {multipliers, kDefects}},
                              {{hessian, kHessianSize}}) == SWING_OK;
    }
    std::copy_n(swing_curvature_sparse_hessian_row_indices, size, rows);
    std::copy_n(swing_curvature_sparse_hessian_column_indices, size, columns);
    return true;
  }

  void finalize_solution(Ipopt::SolverReturn /*status*/, Index /*variables*/, const double* x,
                         const double* /*lower_duals*/, const double* /*upper_duals*/,
                         Index /*count*/, const double* /*defects*/, const double* /*multipliers*/,
                         double cost, const Ipopt::IpoptData* /*data*/,
                         Ipopt::IpoptCalculatedQuantities* /*quantities*/) override {
    std::printf("knot  position   angle   force\n");
    for (Index knot = 0; knot < kKnots; knot += 6, x += ptrdiff_t{6} * kKnotSize)
      std::printf("%4d %9.3f %7.3f %7.3f\n", knot, x[kPosition], x[kAngle], x[kForce]);
    std::printf("The effort is %.3f.\n", cost);
  }

 private:
  bool Evaluate(const double* x, double* cost, double* gradient, double* defects,
                double* jacobian) {
    return model_.Evaluate({{x, kVariables}}, {{cost, 1},
                                               {defects, kDefects},
                                               {gradient, kVariables},
                                               {jacobian, kJacobianSize}}) == SWING_OK;
  }

  swing::Model model_;
  // For the results that IPOPT has not asked for.
  double cost_ = 0;
  std::array<double, kVariables> gradient_ = {};
  std::array<double, kDefects> defects_ = {};
  std::array<double, kJacobianSize> jacobian_ = {};
};

}  // namespace

int main() {
  std::printf("%d variables, with %d nonzeros in the Jacobian and %d in the Hessian.\n", kVariables,
              kJacobianSize, kHessianSize);
  const Ipopt::SmartPtr<Ipopt::IpoptApplication> solver = IpoptApplicationFactory();
  solver->Options()->SetIntegerValue("print_level", 0);
  // Newton's method only converges this soon on derivatives that are right.
  solver->Options()->SetIntegerValue("max_iter", 60);
  if (solver->Initialize() != Ipopt::Solve_Succeeded) return 1;
  return solver->OptimizeTNLP(new SwingUp) == Ipopt::Solve_Succeeded ? 0 : 1;
}
