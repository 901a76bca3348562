// The parent's side of a worker's process: starting it, calling it, and ending it.
#pragma once

#include <optional>

#include "harness/system/process.hpp"
#include "harness/worker/protocol.hpp"
#include "harness/worker/worker.hpp"

namespace triptych {

class Connection : public Interface {
 public:
  explicit Connection(WorkerOptions options) : options_(std::move(options)) {}
  ~Connection() override;

  // Returns the call's result, or throws its error. Starts a process if there is none.
  Message call(Call name, Message arguments, double timeout_seconds = kNoTimeout);

  // The next call starts a new process.
  void end_process() { process_.reset(); }
  void listen(DeliveryListener listener) { listener_ = std::move(listener); }

 private:
  void start();
  Message await_answer(double timeout_seconds);
  void require_not_cancelled() const;

  WorkerOptions options_;
  DeliveryListener listener_;
  Channel channel_{Descriptor()};
  std::unique_ptr<ChildProcess> process_;
};

}  // namespace triptych
