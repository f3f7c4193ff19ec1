#include "core/tracking/quadratic_program.h"

#include <cmath>

namespace sturdy::tracking {
namespace {

constexpr double kProgramTolerance = 1e-11;
// A violation this small is rounding error when no step can reduce it.
constexpr double kRounding = 1e-9;

// One limit of a constraint: side is +1 for the lower and -1 for the upper.
struct Limit {
  Index constraint;
  double side;
  double multiplier;
};

// With N the active normals, keeps J J' = inverse(H) and J'N = [R; 0], R upper triangular.
class DualActiveSet {
 public:
  DualActiveSet(const QuadraticProgram& program, const Runtime& runtime)
      : constraints_(program.constraints),
        size_(program.linear.size()),
        j_(to_matrix(inverse_root(to_tiled(program.hessian), runtime))),
        r_(size_, size_),
        x_(times(j_, transpose_times(j_, program.linear))) {}

  double violation(const Limit& limit) const {
    const Constraint& constraint = constraints_[limit.constraint];
    double value = 0;
    for (const auto& [variable, coefficient] : constraint.terms)
      value += coefficient * x_[variable];
    return limit.side > 0 ? constraint.lower - value : value - constraint.upper;
  }

  std::optional<Limit> most_violated() const {
    std::optional<Limit> worst;
    double largest = kProgramTolerance;
    for (Index c = 0; c < size_of(constraints_); ++c) {
      for (const double side : {1.0, -1.0}) {
        const double amount = violation({c, side, 0});
        if (amount > largest) {
          largest = amount;
          worst = Limit{c, side, 0};
        }
      }
    }
    return worst;
  }

  // Moves onto the limit, releasing those whose multipliers reach zero. False if it cannot.
  bool enforce(Limit limit) {
    for (;;) {
      const Index count = size_of(active_);
      Vector normal = Vector::Zero(size_);
      for (const auto& [variable, coefficient] : constraints_[limit.constraint].terms) {
        normal += limit.side * coefficient * j_.row(variable).transpose();
      }
      Vector fall = normal.head(count);
      for (Index a = count - 1; a >= 0; --a) {
        fall[a] /= r_(a, a);
        fall.head(a) -= fall[a] * r_.col(a).head(a);
      }
      const double room = normal.tail(size_ - count).squaredNorm();
      const bool independent = room > 1e-20 * normal.squaredNorm();
      double step = independent ? violation(limit) / room : kInfinity;
      Index blocking = -1;
      for (Index a = 0; a < count; ++a) {
        if (fall[a] > kRounding && active_[a].multiplier / fall[a] < step) {
          step = active_[a].multiplier / fall[a];
          blocking = a;
        }
      }
      if (step == kInfinity) return false;

      for (Index c = count; independent && c < size_; ++c) x_ += step * normal[c] * j_.col(c);
      for (Index a = 0; a < count; ++a) active_[a].multiplier -= step * fall[a];
      limit.multiplier += step;
      if (blocking < 0) {
        activate(limit, normal);
        return true;
      }
      release(blocking);
    }
  }

  // Removes the rounding error that long steps leave in the active limits.
  void refine() {
    Vector shift(size_of(active_));
    for (Index a = 0; a < shift.size(); ++a) {
      shift[a] = (violation(active_[a]) - r_.col(a).head(a).dot(shift.head(a))) / r_(a, a);
    }
    for (Index a = 0; a < shift.size(); ++a) x_ += shift[a] * j_.col(a);
  }

  QuadraticSolution solution() const {
    Vector multipliers = Vector::Zero(size_of(constraints_));
    for (const Limit& limit : active_)
      multipliers[limit.constraint] -= limit.side * limit.multiplier;
    return {x_, multipliers};
  }

 private:
  // The Givens rotation of J's columns c and c + 1 that zeroes `second` against `first`.
  std::pair<double, double> rotate(Index c, double first, double second) {
    const double length = std::sqrt(first * first + second * second);
    const double cosine = first / length;
    const double sine = second / length;
    for (Index i = 0; i < size_; ++i) turn(j_(i, c), j_(i, c + 1), cosine, sine);
    return {cosine, sine};
  }

  static void turn(double& first, double& second, double cosine, double sine) {
    const double turned = cosine * first + sine * second;
    second = cosine * second - sine * first;
    first = turned;
  }

  void activate(const Limit& limit, Vector& normal) {
    const Index count = size_of(active_);
    for (Index c = size_ - 2; c >= count; --c) {
      if (std::abs(normal[c + 1]) < 1e-150) continue;
      const auto [cosine, sine] = rotate(c, normal[c], normal[c + 1]);
      turn(normal[c], normal[c + 1], cosine, sine);
    }
    r_.col(count) = normal;
    active_.push_back(limit);
  }

  void release(Index position) {
    active_.erase(active_.begin() + position);
    const Index count = size_of(active_);
    for (Index c = position; c < count; ++c) r_.col(c) = r_.col(c + 1);
    for (Index c = position; c < count; ++c) {
      const auto [cosine, sine] = rotate(c, r_(c, c), r_(c + 1, c));
      for (Index later = c; later < count; ++later)
        turn(r_(c, later), r_(c + 1, later), cosine, sine);
    }
  }

  const std::vector<Constraint>& constraints_;
  Index size_;
  Matrix j_;
  Matrix r_;
  Vector x_;
  std::vector<Limit> active_;
};

}  // namespace

std::optional<QuadraticSolution> solve(const QuadraticProgram& program, const Runtime& runtime) {
  DualActiveSet solver(program, runtime);
  for (Index step = 0; step < 50 * size_of(program.constraints); ++step) {
    runtime.check_interrupt();
    const std::optional<Limit> limit = solver.most_violated();
    if (!limit) return solver.solution();
    if (!solver.enforce(*limit)) {
      if (solver.violation(*limit) < kRounding) return solver.solution();
      break;
    }
    solver.refine();
  }
  return std::nullopt;
}

}  // namespace sturdy::tracking
