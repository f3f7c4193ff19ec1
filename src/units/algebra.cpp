#include "core/algebra/factorise.cpp"
#include "core/algebra/tiled.cpp"
