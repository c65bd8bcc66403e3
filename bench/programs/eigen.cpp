// Eigen (Debian: libeigen3-dev): expression templates over vector intrinsics. Results are rounded for
// printing, because the order of a sum depends on the target's vectors.
#include <cstdio>
#include <eigen3/Eigen/Dense>

static unsigned long long state = 1;
static double draw() {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<double>(state >> 44) / (1 << 20) - 0.5;
}

int main(int argc, char**) {
  constexpr int size = 96;
  double traces = 0, solutions = 0, lengths = 0;
  for (int round = 0; round < (argc > 1 ? 2 : 1500); round++) {
    Eigen::MatrixXd a(size, size);
    for (double& element : a.reshaped()) element = draw();
    const Eigen::MatrixXd definite = a * a.transpose() + Eigen::MatrixXd::Identity(size, size);
    const Eigen::VectorXd right = (a.col(0).array() * a.col(1).array() + 1).sqrt();
    traces += definite.trace();
    solutions += definite.llt().solve(right).sum() + definite.partialPivLu().solve(right).norm();

    Eigen::Vector3d point(1, 2, 3);
    for (int i = 0; i < 2000; i++) {
      const Eigen::Matrix3d block = a.block<3, 3>(i % 90, i % 89) + 3 * Eigen::Matrix3d::Identity();
      const Eigen::Vector3d moved = block.inverse() * point.cross(Eigen::Vector3d::UnitX()) + block.col(1);
      lengths += moved.norm();
      point = moved.normalized();
    }
  }
  std::printf("%.7g %.7g %.7g\n", traces, solutions, lengths);
}
