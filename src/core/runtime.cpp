#include "core/runtime.h"

#include <unistd.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <utility>

#include "core/rcpp_parallel.h"

namespace sturdy {
namespace {

constexpr double kWorkWorthThreads = 1e6;
constexpr double kWorkWorthStandingBy = 5e7;
constexpr std::chrono::milliseconds kCheckInterval(20);
constexpr std::chrono::microseconds kLongestSpin(2000);

const auto kLoadingProcess = getpid();
thread_local bool inside_parallel_loop = false;

// Unwinds the other threads once one has failed.
struct Cancelled {};

// One task per thread, each pulling items from a shared counter: this bounds the threads on the
// back ends that ignore a thread count, and balances uneven items.
struct Team : RcppParallel::Worker {
  std::function<void()> pull_items;
  void operator()(std::size_t /*begin*/, std::size_t /*end*/) override { pull_items(); }
};

}  // namespace

Runtime::Runtime(int threads, std::function<void()> interrupt)
    // TBB's workers do not survive a fork.
    : threads_(getpid() == kLoadingProcess ? threads : 1),
      interrupt_(std::move(interrupt)),
      next_check_(std::chrono::steady_clock::now() + kCheckInterval) {}

Index Runtime::threads() const { return inside_parallel_loop ? 1 : threads_; }

void Runtime::check_interrupt() const {
  if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled{};
  if (std::this_thread::get_id() != owner_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_check_) return;
  next_check_ = now + kCheckInterval;
  interrupt_();
}

void Runtime::parallel_for(Index count, double work, const std::function<void(Index)>& body) const {
  const Index threads = std::min<Index>(threads_, count);
  if (threads < 2 || work < kWorkWorthThreads || inside_parallel_loop) {
    for (Index i = 0; i < count; ++i) {
      if (work >= kWorkWorthThreads) check_interrupt();
      body(i);
    }
    return;
  }

  std::atomic<Index> next{0};
  std::exception_ptr failure;
  std::mutex failure_lock;
  Team team;
  team.pull_items = [&] {
    inside_parallel_loop = true;
    try {
      for (Index i = next++; i < count; i = next++) {
        check_interrupt();
        body(i);
      }
    } catch (...) {
      const std::lock_guard<std::mutex> guard(failure_lock);
      if (!failure) failure = std::current_exception();
      cancelled_ = true;
    }
    inside_parallel_loop = false;
  };
  if (standing_by_) {
    offered_ = &team.pull_items;
    team.pull_items();
    offered_ = nullptr;
    while (helping_ > 0) std::this_thread::yield();
  } else {
    RcppParallel::parallelFor(0, threads, team, 1, static_cast<int>(threads));
  }
  cancelled_ = false;
  if (failure) std::rethrow_exception(failure);
}

void Runtime::with_threads_ready(double work, const std::function<void()>& job) const {
  if (threads_ < 2 || work < kWorkWorthStandingBy || inside_parallel_loop || standing_by_) {
    return job();
  }
  std::atomic<bool> started{false};
  std::atomic<bool> finished{false};
  std::exception_ptr failure;
  Team team;
  team.pull_items = [&] {
    if (std::this_thread::get_id() != owner_) return stand_by(started, finished);
    if (started.exchange(true)) return;
    standing_by_ = true;
    try {
      job();
    } catch (...) {
      failure = std::current_exception();
    }
    standing_by_ = false;
    finished = true;
  };
  RcppParallel::parallelFor(0, threads_, team, 1, threads_);
  if (failure) std::rethrow_exception(failure);
  // Only the calling thread may check for interrupts, and some back ends give it no task.
  if (!started) job();
}

void Runtime::stand_by(const std::atomic<bool>& started, const std::atomic<bool>& finished) const {
  auto last_work = std::chrono::steady_clock::now();
  while (!finished) {
    if (offered_ != nullptr) {
      ++helping_;
      if (const std::function<void()>* pull_items = offered_) (*pull_items)();
      --helping_;
      last_work = std::chrono::steady_clock::now();
    }
    if (std::chrono::steady_clock::now() - last_work < kLongestSpin) {
      std::this_thread::yield();
    } else if (started) {
      std::this_thread::sleep_for(kLongestSpin / 20);
    } else {
      return;
    }
  }
}

}  // namespace sturdy
