#ifndef STURDYSVM_CORE_TWIN_SELECTION_H_
#define STURDYSVM_CORE_TWIN_SELECTION_H_

#include "core/twin/score.h"
#include "core/twin/splits.h"

// Scores the steps of a path, and chooses one.
namespace sturdy::twin {

enum class Rule { kLast, kLowestError, kOneStandardError, kBic };

// The fit at one lambda.
struct Step {
  double score(Rule rule) const { return rule == Rule::kBic ? bic : cv_error; }

  double lambda = 0;
  std::vector<Planes> planes;     // for each split
  std::vector<Sigmoid> sigmoids;  // for each pair of classes
  Outcome outcome;
  Index features = 0;  // used by any pair
  double bic = 0;
  double cv_error = 0;
  double cv_standard_error = 0;
};

class Selection {
 public:
  Selection(const Model& model, const Response& response, const std::vector<Split>& splits,
            Rule rule, const Runtime& runtime);

  Index pairs() const { return size_of(folds_of_); }
  // Fills in the step's sigmoids and the scores that the rule goes by.
  void score(Step& step) const;
  Index choose(const std::vector<Step>& steps) const;
  // Every row's value under one pair's planes, from a fit that has not seen it. Without folds that
  // is an estimate.
  Doubles held_out_values(const Step& step, Index pair) const;

 private:
  Doubles own_held_out_values(const Step& step, Index pair) const;
  double bic(const Doubles& deviances, Index count) const;

  const Model& model_;
  const Response& response_;
  const std::vector<Split>& splits_;
  Rule rule_;
  const Runtime& runtime_;
  std::vector<Indices> folds_of_;  // for each pair, the splits that hold some of its rows out
};

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_SELECTION_H_
