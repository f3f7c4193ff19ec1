#include "core/learn/blocks.h"

#include <mutex>

#include "core/learn/neighbourhoods.h"

namespace sturdy {

std::vector<Job> Blocks::cut(Observations& machine, Index size, Index wanted) {
  const Index sites = size_of(machine.sites());
  const Index groups = (sites + size - 1) / size;
  const Index count =
      wanted >= sites ? groups : std::max<Index>(1, (2 * wanted * groups / sites + 1) / 2);
  std::vector<Job> jobs;
  for (Indices& group :
       neighbourhoods(mixture_, table_.positions, machine.sites(), groups, count, random_)) {
    jobs.push_back({&machine, std::move(group)});
  }
  return jobs;
}

Indices Blocks::scatter(const Observations& machine, Index size) {
  // The sites are in a random order already.
  Indices group = sequence(size);
  const auto first = static_cast<Index>(random_() % (size_of(machine.sites()) - size));
  for (Index& site : group) site += first;
  return group;
}

void Blocks::run(const std::vector<Job>& jobs, const std::function<void(Index, Block&)>& body) {
  double work = 0;
  for (const Job& job : jobs) work += std::pow(size_of(job.group) + simd::kTile, 3);
  std::mutex lock;
  runtime_.parallel_for(size_of(jobs), work, [&](Index j) {
    std::unique_lock<std::mutex> guard(lock);
    if (idle_.empty()) idle_.push_back(std::make_unique<Block>(runtime_));
    std::unique_ptr<Block> block = std::move(idle_.back());
    idle_.pop_back();
    guard.unlock();
    block->set_kernel(table_, mixture_, gather(jobs[j].machine->sites(), jobs[j].group));
    body(j, *block);
    guard.lock();
    idle_.push_back(std::move(block));
  });
}

}  // namespace sturdy
