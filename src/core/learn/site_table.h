#ifndef STURDYSVM_CORE_LEARN_SITE_TABLE_H_
#define STURDYSVM_CORE_LEARN_SITE_TABLE_H_

#include "core/learn/columns.h"

namespace sturdy {

// What the kernel needs to know of the sites.
struct SiteTable {
  Positions positions;
  // Where the mapped columns are not all, the RBF kernel of every column at its starting gamma.
  std::unique_ptr<KernelMatrix> all_columns;
  double gamma = 1;
};

// `rows` has a row of x for each site.
SiteTable tabulate_sites(const Features& x, const MappedColumns& columns, const Indices& rows,
                         const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_SITE_TABLE_H_
