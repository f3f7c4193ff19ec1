#include "core/learn/learner.h"

#include <algorithm>
#include <deque>
#include <cstdio>

#include "core/data/statistics.h"
#include "core/knob.h"
#include "core/learn/neighbourhoods.h"
#include "core/noise/foretold.h"

namespace sturdy {
namespace {

// The rows of the leading sites. Each class has the same allowance, so a rare one keeps all of its.
Indices sample_rows(const Sites& sites, const Response& response, Index most) {
  const Index rows = size_of(response.y);
  if (sites.size() <= most) return sequence(rows);
  const auto class_of = [&](Index row) {
    return response.classes == 0 ? 0 : static_cast<Index>(response.y[row]);
  };
  std::vector<Indices> members(std::max<Index>(response.classes, 1));
  for (Index row = 0; row < rows; ++row) members[class_of(row)].push_back(sites.of_row[row]);
  Doubles sizes;
  for (Indices& own : members) {
    std::sort(own.begin(), own.end());
    own.erase(std::unique(own.begin(), own.end()), own.end());
    sizes.push_back(static_cast<double>(own.size()));
  }
  Indices last(members.size());
  Index left = size_of(members);
  for (const Index c : sorted_order(sizes)) {
    const Index count = std::clamp<Index>(most / left--, 1, size_of(members[c]));
    last[c] = members[c][count - 1];
    most -= count;
  }
  Indices kept;
  for (Index row = 0; row < rows; ++row) {
    if (sites.of_row[row] <= last[class_of(row)]) kept.push_back(row);
  }
  return kept;
}

// A step of expectation propagation: the square loss that moves the held-out belief as the probit
// likelihood of the label would.
void follow_label(Observation& own, double evidence) {
  const Belief& belief = own.held_out;
  const double root = std::sqrt(1 + belief.variance);
  const double z = std::clamp(own.y * belief.mean / root, -20.0, 6.0);
  const double ratio = 0.7978845608028654 * std::exp(-z * z / 2) / std::erfc(-z / std::sqrt(2.0));
  const double curvature = ratio * (z + ratio) / (root * root);
  const double precision = evidence * curvature / (1 - belief.variance * curvature);
  const double target = belief.mean + own.y * root / (z + ratio);
  // All rows move at once, so each goes only part of the way.
  static const double step = knob("L_DAMP", 0.8);
  const double sum = (1 - step) * own.precision * own.target + step * precision * target;
  own.precision += step * (precision - own.precision);
  own.target = own.precision > 0 ? sum / own.precision : 0;
}

class Learner {
 public:
  Learner(const Features& x, const Indices& variables, const Response& response, Lesson& lesson,
          const Runtime& runtime)
      : x_(x),
        response_(response),
        runtime_(runtime),
        lesson_(lesson),
        rows_(sample_rows(lesson.sites, response, static_cast<Index>(knob("L_POOL", 8192)))),
        columns_(choose_columns(x, variables, response, leading_rows(), runtime)),
        parameters_(columns_, tabulate(), response.classes > 0),
        foreteller_(x, rows_, false, runtime) {
    for (const Indices& rows : machine_rows(response, rows_)) {
      machines_.emplace_back(lesson.sites, response, rows);
    }
  }

  void run(const std::function<void(double)>& progress) {
    const auto steps = static_cast<Index>(knob("L_STEPS", 30));
    const auto wary = static_cast<Index>(knob("L_WARY", 9));
    const auto every = static_cast<Index>(knob("L_EVERY", 3));
    if (response_.classes == 0) start_wary();
    for (Index step = 0; step < steps; ++step) {
      const double done = static_cast<double>(step) / static_cast<double>(steps);
      progress(done);
      const bool local = knob("L_LOCAL", 0.5) * static_cast<double>(step + 1) >= std::floor(knob("L_LOCAL", 0.5) * static_cast<double>(step)) + 1;
      const bool late = step >= steps - static_cast<Index>(knob("L_LATE", 0));
      climb(next_jobs(local, static_cast<Index>(late ? knob("L_BIG", 1536) : knob("L_BLOCK", 768))), knob("L_RATE", 0.35) * std::min(1.0, knob("L_DECAY", 1.6) * (1 - done)));
      if (response_.classes == 0 && step % every == every - 1) {
        if (covered_ < 1) sweep(machines_[0], 512);
        judge(machines_[0], foreteller_, step + 1 < wary);
      }
    }
    lesson_.mixture = parameters_.finished();
    lesson_.signal = parameters_.amplitude();
    if (response_.classes > 0) return;
    judge_all_rows();
    lesson_.signal /= std::max(parameters_.noise(), knob("L_NUG", 0.02) * held_out_square_);
  }

 private:
  void judge_all_rows() {
    if (size_of(rows_) == x_.rows) {
      sweep(machines_[0], 1536);
      judge(machines_[0], foreteller_, false);
      return;
    }
    rows_ = sequence(x_.rows);
    Observations everything(lesson_.sites, response_, rows_);
    Foreteller foreteller(x_, rows_, false, runtime_);
    // The other rows start from a kernel that is already good.
    trust_.assign(x_.rows, 1);
    distrust_far(foreteller);
    for (int round = 0; round < 3; ++round) {
      sweep(everything, 384);
      judge(everything, foreteller, round < 1);
    }
  }

  struct Job {
    Observations* machine;
    Indices group;
  };

  Indices leading_rows() const {
    Indices sites;
    for (const Index row : rows_) sites.push_back(lesson_.sites.of_row[row]);
    std::sort(sites.begin(), sites.end());
    sites.erase(std::unique(sites.begin(), sites.end()), sites.end());
    return gather(lesson_.sites.first_row, sites);
  }

  // Fills in the table of sites, and returns the gamma of the part on all columns.
  double tabulate() {
    SiteTable& table = lesson_.table;
    table.positions = positions_of(columns_.knots, x_, lesson_.sites.first_row, runtime_);
    if (!columns_.wide && columns_.knots.width() > 0) return 1;
    const Indices rows = leading_rows();
    Doubles norms(x_.rows);
    double shared = 0;
    for (Index k = 0; k < x_.columns; ++k) {
      const double zero = x_.density(k) < 1 ? std::pow(x_.center[k] / x_.scale[k], 2) : 0;
      shared += zero;
      x_.for_entries(k, [&](Index row, double value) {
        norms[row] += std::pow((value - x_.center[k]) / x_.scale[k], 2) - zero;
      });
    }
    const double typical = shared + weighted_quantile(gather(norms, rows), {}, 0.5);
    table.gamma = typical > 0 ? 0.25 / typical : 1;
    table.all_columns =
        kernel_matrix(Kernel::rbf(table.gamma), x_, runtime_)->subset(lesson_.sites.first_row);
    return table.gamma;
  }

  std::vector<Job> next_jobs(bool local, Index most) {
    const auto budget = static_cast<Index>(knob("L_BUDGET", 1536));
    std::vector<Job> jobs;
    Index used = 0;
    for (Index m = 0; m < size_of(machines_) && used < budget; ++m) {
      // A stride that is prime mixes the classes of successive pairs.
      Observations& machine = machines_[(turn_++ * 1000003) % machines_.size()];
      std::vector<Indices> groups =
          local ? neighbourhoods(parameters_.mixture(), lesson_.table.positions, machine.sites(), most, random_)
                : random_groups(size_of(machine.sites()), most, random_);
      const Index first = static_cast<Index>(random_() % groups.size());
      for (Index g = 0; g < size_of(groups) && (used < budget - most / 2 || g == 0); ++g) {
        jobs.push_back({&machine, std::move(groups[(first + g) % groups.size()])});
        used += size_of(jobs.back().group);
      }
    }
    if (sampled_ == 0) sampled_ = static_cast<double>(leading_rows().size());
    covered_ = static_cast<double>(used) / sampled_;
    return jobs;
  }

  template <typename Body>
  void for_jobs(const std::vector<Job>& jobs, const Body& body) {
    const Index slots = std::min<Index>(size_of(jobs), 16);
    while (size_of(blocks_) < slots) blocks_.emplace_back(runtime_);
    const double work = static_cast<double>(jobs.size()) * std::pow(jobs[0].group.size() + 64.0, 3);
    runtime_.parallel_for(slots, work, [&](Index slot) {
      for (Index j = slot; j < size_of(jobs); j += slots) {
        const Job& job = jobs[j];
        blocks_[slot].set_kernel(lesson_.table, parameters_.mixture(),
                                 gather(job.machine->sites(), job.group));
        body(j, blocks_[slot]);
      }
    });
  }

  void fit_numbers(const Job& job, Block& block) {
    job.machine->for_each(job.group, [&](Observation& own) {
      const double weight = trust_[own.row] * lesson_.sites.evidence[own.row];
      own.precision = weight / parameters_.noise();
      own.target = weight > 0 ? (own.y - lesson_.center) / unit_ : 0;
    });
    job.machine->fit(job.group, block);
  }

  void fit_labels(const Job& job, Block& block) {
    bool fresh = false;
    const Doubles& evidence = lesson_.sites.evidence;
    job.machine->for_each(job.group, [&](Observation& own) {
      if (own.held_out.variance > 0) return;
      fresh = true;
      own.precision = 0.4 * evidence[own.row];
      own.target = 1.5 * own.y;
    });
    for (int round = 0; round < (fresh ? 3 : 1); ++round) {
      job.machine->fit(job.group, block);
      job.machine->for_each(job.group, [&](Observation& own) { follow_label(own, evidence[own.row]); });
    }
  }

  void climb(const std::vector<Job>& jobs, double rate) {
    std::vector<MixtureGradient> gradients(jobs.size(), MixtureGradient(parameters_.mixture()));
    for_jobs(jobs, [&](Index j, Block& block) {
      if (response_.classes > 0) {
        fit_labels(jobs[j], block);
      } else {
        fit_numbers(jobs[j], block);
        jobs[j].machine->for_each(jobs[j].group, [&](const Observation& own) {
          const double square = std::pow(own.target - own.fitted.mean, 2) + own.fitted.variance;
          gradients[j].log_noise += own.precision * (square - parameters_.noise()) / 2;
        });
      }
      block.add_gradient(gradients[j]);
    });
    for (Index j = 1; j < size_of(jobs); ++j) gradients[0].add(gradients[j]);
    parameters_.climb(gradients[0], knob("L_TEMP", 1) / covered_, rate);
  }

  // Gives every row a held-out prediction.
  void sweep(Observations& machine, Index most) {
    std::vector<Job> jobs;
    for (Indices& group : neighbourhoods(parameters_.mixture(), lesson_.table.positions,
                                         machine.sites(), most, random_)) {
      jobs.push_back({&machine, std::move(group)});
    }
    for_jobs(jobs, [&](Index j, Block& block) { fit_numbers(jobs[j], block); });
  }

  void adopt(Doubles trust) {
    if (knob("L_ROBUST", 1) == 0) trust.assign(trust.size(), 1);
    for (Index i = 0; i < size_of(rows_); ++i) trust_[rows_[i]] = trust[i] < 1e-6 ? 0 : trust[i];
    Doubles weights = gather(lesson_.sites.evidence, rows_);
    for (Index i = 0; i < size_of(rows_); ++i) weights[i] *= trust_[rows_[i]];
    const Moments moments = weighted_moments(gather(response_.y, rows_), weights);
    lesson_.center = moments.mean;
    unit_ = moments.sd > 0 ? moments.sd : 1;
    lesson_.noise.trust = std::move(trust);
    lesson_.noise.unit = unit_;
  }

  // Before any fit, only the responses that are plainly apart from the rest are doubted.
  void distrust_far(Foreteller& foreteller) {
    const Doubles y = gather(response_.y, rows_);
    const Doubles evidence = gather(lesson_.sites.evidence, rows_);
    const Doubles middle(y.size(), weighted_quantile(y, evidence, 0.5));
    const Noise noise = judge_residuals(y, middle, evidence, {}, &foreteller);
    adopt(knob("L_FIRSTWARY", 0) > 0 ? noise.wary_trust : noise.trust);
  }

  void start_wary() {
    trust_.assign(x_.rows, 1);
    distrust_far(foreteller_);
    for (int round = 0; round < knob("L_START", 3); ++round) {
      sweep(machines_[0], 512);
      judge(machines_[0], foreteller_, true);
    }
  }

  void judge(const Observations& machine, Foreteller& foreteller, bool wary) {
    Doubles fitted(x_.rows);
    Doubles uncertainty(x_.rows);
    for (const Observation& own : machine.all()) {
      fitted[own.row] = lesson_.center + unit_ * own.held_out.mean;
      uncertainty[own.row] = std::sqrt(own.held_out.variance + parameters_.noise());
    }
    lesson_.noise = judge_residuals(gather(response_.y, rows_), gather(fitted, rows_),
                                    gather(lesson_.sites.evidence, rows_), gather(uncertainty, rows_), &foreteller);
    adopt(wary ? lesson_.noise.wary_trust : lesson_.noise.trust);
    Doubles residuals;
    Doubles weights;
    for (const Observation& own : machine.all()) {
      residuals.push_back((own.y - fitted[own.row]) / unit_);
      weights.push_back(trust_[own.row]);
    }
    held_out_square_ = std::pow(weighted_moments(residuals, weights).sd, 2);
    if (knob("L_TRACE", 0) > 0) { int c = 0; for (double t : lesson_.noise.trust) c += t < 0.5; fprintf(stderr, "wary %d out %d unit %g spread %g noise %g amp %g\n", wary, c, unit_, lesson_.noise.spread, parameters_.noise(), parameters_.amplitude()); }
  }

  const Features& x_;
  const Response& response_;
  const Runtime& runtime_;
  Lesson& lesson_;
  Indices rows_;
  MappedColumns columns_;
  Parameters parameters_;
  Foreteller foreteller_;
  std::vector<Observations> machines_;
  std::deque<Block> blocks_;
  std::mt19937_64 random_{3};
  std::size_t turn_ = 0;
  double sampled_ = 0;
  double covered_ = 0;
  Doubles trust_;
  double unit_ = 1;
  double held_out_square_ = 0;
};

}  // namespace

Lesson learn_kernel(const Features& x, const Indices& variables, const Response& response,
                    const Runtime& runtime, const std::function<void(double)>& progress) {
  Lesson lesson;
  lesson.sites = find_sites(x, response);
  Learner learner(x, variables, response, lesson, runtime);
  runtime.with_threads_ready(kInfinity, [&] { learner.run(progress); });
  return lesson;
}

}  // namespace sturdy
