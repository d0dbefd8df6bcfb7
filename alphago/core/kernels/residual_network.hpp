// The `residual` network of networks/residual.py, for inference on one processor thread.
// It scales each position by itself, so an answer never depends on the rest of the batch.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "features/planes.hpp"
#include "kernels/winograd.hpp"

namespace alphago {

// Weights by name, with the normalisation folded into the convolutions.
using Tensors = std::map<std::string, std::span<const float>>;

class ResidualNetwork {
 public:
  struct Outputs {
    std::vector<float> logits;     // [positions][points + 1]
    std::vector<float> values;     // [positions]
    std::vector<float> leads;      // [positions]
    std::vector<float> ownership;  // [positions][points], before the tanh.
  };

  // Throws if a tensor is missing or misshapen, or the processor lacks AVX2.
  ResidualNetwork(int size, const Tensors& tensors);

  int size() const { return tiling_.size; }
  // Several threads may call it at once.
  Outputs evaluate(std::span<const PlaneBits> planes, std::span<const float> komi) const;

 private:
  struct Dense {
    Dense(const Tensors& tensors, const std::string& name, std::size_t inputs);
    void apply(const float* in, float* out) const;

    std::vector<float> bias;
    std::vector<float> weights;  // [outputs][inputs]
  };
  struct Convolution {
    Convolution(const Tiling& tiling, const Tensors& tensors, const std::string& name, int inputs,
                int outputs);

    std::vector<float> bias;
    Filters filters;
  };
  struct Block {
    Convolution first;
    Convolution second;
    std::optional<Dense> pooling;
  };
  struct Workspace;

  void run_trunk(std::span<const PlaneBits> planes, Workspace& work) const;
  void run_heads(float komi, Workspace& work, Outputs& outputs) const;
  void judge(float komi, std::span<const float> ownership, Workspace& work, Outputs& outputs) const;
  void judge_without_score(float komi, std::span<const float> ownership, Workspace& work,
                           Outputs& outputs) const;
  void pool(Workspace& work) const;

  Tiling tiling_;
  int channels_;
  Convolution stem_;
  std::vector<Block> blocks_;
  Dense points_;
  bool has_score_;
  Dense hidden_;
  Dense verdict_;
  std::optional<Dense> passing_;
};

}  // namespace alphago
