#include "core/algebra/cholesky.cpp"
#include "core/algebra/factorise.cpp"
#include "core/algebra/tiled.cpp"
