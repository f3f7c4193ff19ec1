#ifndef STURDYSVM_CORE_ONLINE_DICTIONARY_H_
#define STURDYSVM_CORE_ONLINE_DICTIONARY_H_

#include "core/online/past.h"
#include "core/runtime.h"

namespace sturdy::online {

// Up to a budget of support vectors whose kernels span those of the window's rows, and with what
// room is left, those of the `past` rows.
RowList choose_support(const Window& window, const Recollection& past, const Columns& columns,
                       const StreamSettings& settings, const Runtime& runtime);

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_DICTIONARY_H_
