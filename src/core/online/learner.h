#ifndef STURDYSVM_CORE_ONLINE_LEARNER_H_
#define STURDYSVM_CORE_ONLINE_LEARNER_H_

#include <memory>

#include "core/online/error_history.h"
#include "core/online/expansion.h"

namespace sturdy::online {

// A model that predicts each row of a stream and then learns from it. Everything that it does
// follows from the rows and their order, never from where one batch ends and the next begins.
//
// Classes are numbered from 0 as they first appear, and each has its own function. There are always
// at least two functions, so that a stream can begin with one class.
class Learner {
 public:
  virtual ~Learner() = default;

  // Reads the model, which may be empty or have fewer columns than the settings.
  void load();
  void save();

  // `fitted` gets the response or the class that was predicted for each row, or NaN, and
  // `class_scores` the values behind that class. Returns false, leaving the model unusable, if the
  // functions overflow.
  bool learn(const Features& x, const double* y, double* fitted, RowList& class_scores);
  // Writes each function's value at every row, one function after another.
  void predict(const Features& x, double* out) const;

  Index outputs() const { return expansion_.outputs(); }
  // The context in which the loss chooses its open parameters.
  LossContext context() const;

 protected:
  Learner(const StreamSettings& settings, Store& store, const Runtime& runtime);

  // Learns from the window's newest row. `scores_` holds the functions' values at it.
  virtual void update() = 0;
  // Adds the function of a new class.
  virtual void add_output() = 0;
  virtual void archive_own(const Archive& field) = 0;
  // Writes what archive_own() leaves out.
  virtual void save_large() {}

  // The loss for the present scales. It takes its argument in units of `scale_`.
  LossPtr current_loss() const;
  void set_response_scale(double unit, double spread, const Doubles& targets);

  const StreamSettings& settings_;
  Store& store_;
  const Runtime& runtime_;
  Index rows_ = 0;
  Window window_;
  Columns columns_;
  Expansion expansion_;
  Doubles class_counts_;
  Doubles scores_;
  Buffer<double> scratch_;
  double level_ = 0;   // is added to the function in regression
  double unit_ = 0;    // the sd of the response without its outliers
  double spread_ = 0;  // a robust sd of the residuals
  double reach_ = 0;   // the largest ordinary residual, or 0 if none has been judged
  double scale_ = 1;
  Index set_aside_ = 0;

 private:
  void archive(const Archive& field);
  double learn_row(const double* row, double y);
  bool count_class(Index label);
  // An unbounded kernel would turn a sentinel value into a prediction as wild, so that of a row
  // which is too far to learn from is held within the window's responses.
  double within_reason(const double* row, double value) const;

  ErrorHistory history_;
};

// The published method: stochastic gradient descent on the function.
std::unique_ptr<Learner> gradient_learner(const StreamSettings& settings, Store& store,
                                          const Runtime& runtime);
// The default: Newton steps on a budgeted dictionary.
std::unique_ptr<Learner> newton_learner(const StreamSettings& settings, Store& store,
                                        const Runtime& runtime);

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_LEARNER_H_
