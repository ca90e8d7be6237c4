#pragma once

#include <babeltrace2/babeltrace.h>

#include <string>

namespace weft::ctf {

/// Enumerations become their integers, a variant its chosen value, an absent option null, and a blob an array.
void appendJson(std::string& out, const bt_field* field);

} // namespace weft::ctf
