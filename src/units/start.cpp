#include "core/start/leverage.cpp"
#include "core/start/suspects.cpp"
#include "core/start/tail_model.cpp"
#include "core/start/tail_search.cpp"
