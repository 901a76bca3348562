#include "harness/worker/compiler_pool.hpp"

#include "harness/kernels/run/compile_cache.hpp"

namespace triptych {

CompilerPool::CompilerPool(WorkerOptions options)
    : options_(std::move(options)),
      on_callers_stop_(options_.stop, [this] { stop_.request_stop(); }) {
  options_.stop = stop_.get_token();
  trim_compile_cache();
}

CompilerPool::~CompilerPool() {
  stop_.request_stop();
  const std::scoped_lock lock(mutex_);
  is_closing_ = true;
  changed_.notify_all();
}

void CompilerPool::add(const std::string& key, Message arguments) {
  if (outcomes_.contains(key)) return;
  const std::scoped_lock lock(mutex_);
  queue_.push_back({std::move(arguments)});
  outcomes_.emplace(key, queue_.back().outcome.get_future());
  if (threads_.size() < std::min(++unfinished_, count_compilers()))
    threads_.emplace_back([this] { serve(); });
  changed_.notify_all();
}

void CompilerPool::await_all() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return unfinished_ == 0; });
}

void CompilerPool::serve() {
  Connection connection(options_);
  while (std::optional<Request> request = next_request()) {
    try {
      connection.call(Call::compile, request->arguments, generous_timeout(options_));
      request->outcome.set_value();
    } catch (const std::exception&) {
      request->outcome.set_exception(std::current_exception());
    }
    const std::scoped_lock lock(mutex_);
    --unfinished_;
    changed_.notify_all();
  }
}

std::optional<CompilerPool::Request> CompilerPool::next_request() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return is_closing_ || !queue_.empty(); });
  if (is_closing_) return std::nullopt;
  Request request = std::move(queue_.front());
  queue_.pop_front();
  return request;
}

}  // namespace triptych
