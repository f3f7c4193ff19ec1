#ifndef STURDYSVM_CORE_DATA_RESPONSE_H_
#define STURDYSVM_CORE_DATA_RESPONSE_H_

#include "core/types.h"

namespace sturdy {

struct Response {
  Doubles y;          // in classification, the class of each row, counted from 0
  Index classes = 0;  // 0 in regression
  Doubles weights;
};

// The rows of each machine: one in regression, and in classification one for each pair of classes
// a < b, in the order (0, 1), (0, 2), ..., (1, 2), ... Only the `wanted` rows are used, and they
// must be sorted.
std::vector<Indices> machine_rows(const Response& response, const Indices& wanted);
std::vector<Indices> machine_rows(const Response& response);

// The y of a machine's rows, which for the classes a and b is -1 and 1.
Doubles machine_targets(const Response& response, const Indices& rows);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_DATA_RESPONSE_H_
