#include "core/online/past.h"

#include <cmath>
#include <cstdint>

namespace sturdy::online {
namespace {

// A row that has faded further is not worth a support vector.
constexpr double kLeastLeft = 0.05;

// An exponential draw that depends on the row's number alone. Of several rows, each has the lowest
// draw over what is left of it with a chance in proportion to what is left.
double draw_for(double number) {
  const auto whole = static_cast<std::uint64_t>(number) + 1;
  std::uint64_t bits = whole * 0x9E3779B97F4A7C15ULL;
  bits = (bits ^ (bits >> 31)) * 0xBF58476D1CE4E5B9ULL;
  return -std::log(std::ldexp(static_cast<double>(bits >> 11) + 1, -53));
}

}  // namespace

void Past::offer(Index number, const double* row, const Demands& asked, Index i) {
  const Index at = number % capacity_;
  while (size_of(numbers_) <= at) {
    x_.append(row);
    for (Doubles* values : {&numbers_, &left_, &weights_}) values->push_back(0);
    for (Doubles& values : responses_) values.push_back(0);
  }
  const auto candidate = static_cast<double>(number);
  if (draw_for(candidate) * left_[at] > draw_for(numbers_[at])) return;
  x_.put(at, row);
  numbers_[at] = candidate;
  left_[at] = 1;
  weights_[at] = asked.weights[i];
  for (Index c = 0; c < size_of(responses_); ++c) responses_[c][at] = asked.responses[c][i];
}

void Past::forget(double share) {
  for (double& left : left_) left *= share;
}

void Past::shift(double amount) {
  for (double& response : responses_[0]) response += amount;
}

Recollection Past::recall(Index end, const Columns& columns) const {
  Recollection past{RowList(x_.width()), {{}, std::vector<Doubles>(responses_.size()), {}}, {}};
  for (Index at = 0; at < size_of(numbers_); ++at) {
    if (numbers_[at] >= static_cast<double>(end) || left_[at] < kLeastLeft) continue;
    if (weights_[at] == 0 || columns.is_far(x_.row(at))) continue;
    past.x.append(x_.row(at));
    past.left.push_back(left_[at]);
    past.asked.weights.push_back(left_[at] * weights_[at]);
    for (Index c = 0; c < size_of(responses_); ++c) {
      past.asked.responses[c].push_back(responses_[c][at]);
    }
  }
  past.asked.weights.resize(simd::padded(past.x.size()));
  for (Doubles& values : past.asked.responses) values.resize(past.asked.weights.size());
  return past;
}

void Past::load(const Store& store, Index width, Index outputs) {
  responses_.resize(outputs);
  archive(Archive::reading(store));
  x_.widen(width);
  require_intact(have_size({numbers_, left_, weights_}, x_.size()) &&
                 have_size(responses_, x_.size()));
}

void Past::archive(const Archive& field) {
  x_.archive(field, "past_x", "past_width");
  field("past_numbers", numbers_);
  field("past_left", left_);
  field("past_weights", weights_);
  field("past_responses", responses_, size_of(responses_));
}

}  // namespace sturdy::online
