#include "core/algebra/tiled.cpp"
