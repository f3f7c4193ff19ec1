#include "core/learn/learner.h"

#include <algorithm>
#include <optional>

#include "core/learn/labels.h"
#include "core/learn/numbers.h"

namespace sturdy {
namespace {

// A run of steps on neighbourhoods of one size, cut from a sample of the sites.
struct Stage {
  Index steps;
  Index block;
  Index sample;
};

// Sites per step. Half as many make the steps noisy, and twice as many gain under 0.5%.
constexpr Index kSitesPerStep = 1536;
// Where a block's algebra costs about as much as its kernel values.
constexpr Index kSmallBlock = 384;
// The first stage visits each site of this sample about four times.
constexpr Index kFirstSample = 8192;
// The kernel changes little in fewer steps.
constexpr Index kStepsPerJudgement = 3;
// By then the kernel is good enough for errors to stand apart.
constexpr Index kWarySteps = 8;
// The order of the pairs of classes: a prime stride mixes them.
constexpr std::size_t kPairStride = 1000003;

// The first row of each site that these rows have.
Indices distinct_rows(const Sites& sites, const Indices& rows) {
  Indices found = gather(sites.of_row, rows);
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return gather(sites.first_row, found);
}

class Learner {
 public:
  Learner(const Features& x, const Response& response, const MappedColumns& columns, Lesson& lesson,
          const Runtime& runtime)
      : x_(x),
        response_(response),
        runtime_(runtime),
        lesson_(lesson),
        parameters_(columns, lesson.table.gamma, response.classes > 0),
        blocks_(lesson.table, parameters_.mixture(), runtime) {}

  void run(const std::vector<Stage>& stages, const std::function<void(double)>& progress) {
    double total = 0;
    for (const Stage& stage : stages) total += static_cast<double>(stage.steps);
    Index step = 0;
    for (const Stage& stage : stages) {
      use_sample(stage.sample);
      for (const Index end = step + stage.steps; step < end;) {
        const double done = static_cast<double>(step++) / total;
        progress(done);
        // The steps are as long as Adam stays stable with, and then fall to nothing.
        const bool covered = climb(stage.block, 0.45 * std::min(1.0, 1.6 * (1 - done)));
        if (!numbers_ || step % kStepsPerJudgement != 0 || sites_ > kFirstSample) continue;
        if (!covered) numbers_->sweep(blocks_, kSmallBlock, parameters_.noise());
        numbers_->judge(step < kWarySteps);
      }
    }
    progress(1);
    conclude();
  }

 private:
  void use_sample(Index most) {
    Indices rows = sample_rows(lesson_.sites, response_, most);
    if (size_of(rows) == rows_) return;
    rows_ = size_of(rows);
    sites_ = size_of(distinct_rows(lesson_.sites, rows));
    numbers_.reset();
    machines_.clear();
    for (const Indices& own : machine_rows(response_, rows)) {
      machines_.emplace_back(lesson_.sites, own, machine_targets(response_, own));
    }
    if (response_.classes > 0) return;
    numbers_.emplace(x_, response_, lesson_.sites, std::move(rows), machines_[0], runtime_);
    // Each round uncovers errors that the others had hidden. The last trusts a learnt kernel.
    for (int round = 0; round < 3; ++round) {
      numbers_->sweep(blocks_, kSmallBlock, parameters_.noise());
      numbers_->judge(parameters_.steps() == 0 || round == 0);
    }
  }

  // Takes one step, and returns whether it fitted every site of the sample.
  bool climb(Index block_size, double rate) {
    // Each row serves several pairs of classes.
    const Index wanted = kSitesPerStep * (response_.classes > 2 ? 2 : 1);
    std::vector<Job> jobs;
    Index used = 0;
    for (Index m = 0; m < size_of(machines_) && used < wanted; ++m) {
      Observations& machine = machines_[turn_++ * kPairStride % machines_.size()];
      for (Job& job : blocks_.cut(machine, block_size, std::min(wanted - used, kSitesPerStep))) {
        used += size_of(job.group);
        jobs.push_back(std::move(job));
      }
    }
    // Small neighbourhoods cannot show what the function does over long distances.
    Observations& first = *jobs[0].machine;
    std::optional<Observations> scattered;
    if (size_of(first.sites()) > 2 * kSitesPerStep) {
      scattered.emplace(first, blocks_.scatter(first, kSmallBlock));
      jobs.push_back({&*scattered, sequence(kSmallBlock)});
    }
    std::vector<MixtureGradient> gradients(jobs.size(), MixtureGradient(parameters_.mixture()));
    blocks_.run(jobs, [&](Index j, Block& block) {
      if (numbers_) {
        gradients[j].log_noise = numbers_->fit(jobs[j], parameters_.noise(), block);
      } else {
        fit_labels(jobs[j], lesson_.sites.evidence, block);
      }
      block.add_gradient(gradients[j]);
    });
    for (Index j = 1; j < size_of(jobs); ++j) gradients[0].add(gradients[j]);
    parameters_.climb(gradients[0], static_cast<double>(sites_) / static_cast<double>(used), rate);
    return used >= sites_;
  }

  void conclude() {
    lesson_.mixture = parameters_.finished();
    lesson_.signal = parameters_.amplitude();
    if (!numbers_) return;
    if (rows_ < x_.rows) {
      use_sample(x_.rows);
    } else {
      numbers_->sweep(blocks_, sites_ <= kSitesPerStep ? sites_ : kSmallBlock, parameters_.noise());
      numbers_->judge(false);
    }
    lesson_.noise = numbers_->noise();
    lesson_.center = numbers_->moments().mean;
    // A rough kernel can stand in for all the noise. Keeping this much of the held-out variance as
    // noise leaves the predictions as they are, and makes the machine far quicker to fit.
    constexpr double kLeastNoise = 0.07;
    const double held_out = lesson_.noise.rms / numbers_->moments().sd;
    lesson_.signal /= std::max(parameters_.noise(), kLeastNoise * held_out * held_out);
  }

  const Features& x_;
  const Response& response_;
  const Runtime& runtime_;
  Lesson& lesson_;
  Parameters parameters_;
  Blocks blocks_;
  Index rows_ = 0;
  Index sites_ = 0;
  std::vector<Observations> machines_;
  std::optional<Numbers> numbers_;
  std::size_t turn_ = 0;
};

}  // namespace

Lesson learn_kernel(const Features& x, const Indices& variables, const Response& response,
                    const Runtime& runtime, const std::function<void(double)>& progress) {
  Lesson lesson;
  lesson.sites = find_sites(x, response);
  // Small blocks find which columns matter, at an eighth of the cost of those that then refine the
  // detail. That detail shows only among close neighbours, so large data give them a denser sample.
  const Index late_steps = lesson.sites.size() > kFirstSample ? 16 : 10;
  const std::vector<Stage> stages{{20, kSmallBlock, kFirstSample},
                                  {late_steps, 2 * kSmallBlock, 8 * kFirstSample}};
  const Indices sample =
      distinct_rows(lesson.sites, sample_rows(lesson.sites, response, kFirstSample));
  const MappedColumns columns = choose_columns(x, variables, response, sample, runtime);
  lesson.table = tabulate_sites(x, columns, lesson.sites.first_row, runtime);
  runtime.with_threads_ready(
      kInfinity, [&] { Learner(x, response, columns, lesson, runtime).run(stages, progress); });
  return lesson;
}

}  // namespace sturdy
