#ifndef STURDYSVM_CORE_START_TAIL_SEARCH_H_
#define STURDYSVM_CORE_START_TAIL_SEARCH_H_

#include <optional>

#include "core/runtime.h"
#include "core/start/tail_model.h"

namespace sturdy {

// The parameters of a tail model, if the rows give strong evidence of a reversed tail.
std::optional<Doubles> search_tails(const LabelledRows& rows, const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_START_TAIL_SEARCH_H_
