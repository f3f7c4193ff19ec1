#ifndef STURDYSVM_CORE_RUNTIME_H_
#define STURDYSVM_CORE_RUNTIME_H_

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include "core/types.h"

namespace sturdy {

// The threads and the interrupt check that one native call may use.
class Runtime {
 public:
  // `interrupt` throws when the user wants to stop. Only the constructing thread calls it.
  Runtime(int threads, std::function<void()> interrupt);

  // The threads that a loop started here would get. Only a split that leaves every result the same
  // may follow it.
  Index threads() const;

  // Throws when the user has interrupted or another thread has failed. Cheap, on any thread.
  void check_interrupt() const;

  // Calls body(i) for each i in [0, count). `work` is about the multiply-adds of the whole loop:
  // small loops run serially, as do nested ones and those in a forked child. Items must write to
  // separate places, so that results do not depend on the number of threads.
  void parallel_for(Index count, double work, const std::function<void(Index)>& body) const;

  // Calls job() with the other threads standing by. Waking them can take longer than a short loop,
  // so this pays for a job with many short loops. `work` is as above, for the whole job.
  void with_threads_ready(double work, const std::function<void()>& job) const;

 private:
  void stand_by(const std::atomic<bool>& started, const std::atomic<bool>& finished) const;

  int threads_;
  std::function<void()> interrupt_;
  std::thread::id owner_ = std::this_thread::get_id();
  mutable std::chrono::steady_clock::time_point next_check_;
  mutable std::atomic<bool> cancelled_{false};
  mutable bool standing_by_ = false;
  mutable std::atomic<const std::function<void()>*> offered_{nullptr};  // to those standing by
  mutable std::atomic<int> helping_{0};
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_RUNTIME_H_
