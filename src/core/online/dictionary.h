#ifndef STURDYSVM_CORE_ONLINE_DICTIONARY_H_
#define STURDYSVM_CORE_ONLINE_DICTIONARY_H_

#include "core/online/columns.h"
#include "core/runtime.h"

namespace sturdy::online {

// Up to a budget of support vectors whose kernels span those of the window's rows and of the `old`
// support vectors. Of the old ones, those with a high `density` of data are the most likely to
// stay.
RowList choose_support(const Window& window, const RowList& old, const Doubles& density,
                       const Columns& columns, const StreamSettings& settings,
                       const Runtime& runtime);

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_DICTIONARY_H_
