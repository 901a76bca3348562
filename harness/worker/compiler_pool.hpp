// Workers that compile kernel files into the cache, on the cores that measuring leaves idle. They
// are processes because NVRTC's threads wait for each other, and because a compiler may crash.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "harness/worker/connection.hpp"

namespace triptych {

class CompilerPool : public Interface {
 public:
  explicit CompilerPool(WorkerOptions options);
  ~CompilerPool() override;

  // Queues a Call::compile, unless one with this key has been queued before.
  void add(const std::string& key, Message arguments);
  // Waits for that call, and throws its error.
  void await(const std::string& key) const { outcomes_.at(key).get(); }
  void await_all();

 private:
  struct Request {
    Message arguments;
    std::promise<void> outcome;
  };

  void serve();
  std::optional<Request> next_request();

  WorkerOptions options_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> on_callers_stop_;
  std::map<std::string, std::shared_future<void>> outcomes_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Request> queue_;
  std::size_t unfinished_ = 0;
  bool is_closing_ = false;
  std::vector<std::jthread> threads_;  // last, so that they end first
};

}  // namespace triptych
