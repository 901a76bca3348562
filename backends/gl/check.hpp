// Turns OpenGL's error flag into errors.
#pragma once

#include <GL/glew.h>

#include <string_view>

namespace triptych::gl {

// Covers every call since the last check. `action` completes "OpenGL could not ...".
void check(std::string_view action);
// Throws `device_lost` if the GPU has been reset. Some drivers report a reset only if queried.
void check_for_reset(std::string_view action);

}  // namespace triptych::gl
