#ifndef STURDYSVM_CORE_ONLINE_WINDOW_H_
#define STURDYSVM_CORE_ONLINE_WINDOW_H_

#include "core/online/row_list.h"

namespace sturdy::online {

constexpr bool is_power_of_two(Index count) { return (count & (count - 1)) == 0; }

// The most recent rows, in a ring. Each vector has a value per slot.
struct Window {
  explicit Window(Index capacity) : capacity(capacity) {}

  Index size() const { return size_of(y); }
  bool is_full() const { return age >= capacity; }
  // The slot of the row that came `back` rows before the newest.
  Index slot(Index back) const { return (age - 1 - back) % capacity; }
  // Whether the warm-up fits afresh now: each time that the rows have doubled, and at its end.
  bool is_refit_due() const { return age == capacity || (age < capacity && is_power_of_two(age)); }
  // The response without the level, which is what the kernel's terms have to explain.
  double target(Index at) const { return y[at] - level[at]; }
  Doubles targets() const {
    Doubles values(size());
    for (Index at = 0; at < size(); ++at) values[at] = target(at);
    return values;
  }
  // The slots of the newest rows, oldest first.
  Indices newest(Index count) const {
    Indices slots(count);
    for (Index i = 0; i < count; ++i) slots[i] = slot(count - 1 - i);
    return slots;
  }
  // Oldest first.
  Doubles column(Index k) const {
    Doubles values = x.column(k);
    std::rotate(values.begin(), values.begin() + age % size(), values.end());
    return values;
  }

  // `class_scores` is read only if `scores` has a width.
  void push(const double* row, double response, double its_level, double error, bool is_novel,
            const double* class_scores) {
    const Index at = age++ % capacity;
    x.put(at, row);
    if (scores.width() > 0) scores.put(at, class_scores);
    if (at == size()) {
      for (Doubles* values : {&y, &level, &miss, &novel, &vouched}) values->push_back(0);
    }
    y[at] = response;
    level[at] = its_level;
    miss[at] = error;
    novel[at] = is_novel ? 1 : 0;
    vouched[at] = 0;
  }

  // Starts again from the newest rows.
  void keep_newest(Index count) {
    Window kept(capacity);
    kept.x.widen(x.width());
    kept.scores.widen(scores.width());
    for (const Index at : newest(count)) {
      kept.push(x.row(at), y[at], level[at], miss[at], novel[at] > 0, scores.row(at));
    }
    *this = kept;
  }

  void archive(const Archive& field) {
    field("age", age);
    x.archive(field, "window_x");
    scores.archive(field, "window_scores", "window_outputs");
    require_intact(scores.width() == 0 || scores.size() == x.size());
    field("window_y", y);
    field("window_level", level);
    field("window_miss", miss);
    field("window_novel", novel);
    field("window_vouched", vouched);
    for (const Doubles* values : {&y, &level, &miss, &novel, &vouched}) {
      require_intact(size_of(*values) == x.size() && x.size() == std::min(age, capacity));
    }
  }

  Index capacity;
  Index age = 0;  // rows since the start
  RowList x;
  RowList scores;   // on arrival, those of the classes
  Doubles y;        // the response, or the class's number
  Doubles level;    // the model's level at the row's time
  Doubles miss;     // on arrival: the response less the prediction, or 1 for a wrong class
  Doubles novel;    // 1 if the class or a level was so new that a miss says nothing against the row
  Doubles vouched;  // 1 if the loss doubted the row, but its neighbours bore it out
};

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_WINDOW_H_
