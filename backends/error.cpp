#include "backends/error.hpp"

#include <filesystem>
#include <new>

#include "backends/support/host_memory.hpp"

namespace triptych {

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::filesystem::filesystem_error& error) {
    return bad_input(error.path1().string() + ": " + error.code().message());
  } catch (const std::bad_alloc&) {
    return host_memory_refused();
  } catch (const std::exception& error) {
    return failure(error.what());
  }
}

}  // namespace triptych
