// A workload made of small templates: Eigen fits curves and moves points, and fmt prints them.
// The argument is the number of passes.
#define FMT_HEADER_ONLY
#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <map>
#include <random>
#include <string>
#include <vector>

using Points = std::vector<Eigen::Vector3d>;

static Points scatter(std::mt19937 &Random) {
  std::uniform_int_distribution<int> Millionths(-1000000, 1000000);
  Points Cloud(2000);
  for (Eigen::Vector3d &Point : Cloud)
    Point = Eigen::Vector3d::NullaryExpr([&] { return Millionths(Random) * 1e-6; });
  return Cloud;
}

static void twist(Points &Cloud) {
  for (Eigen::Vector3d &Point : Cloud) {
    Eigen::Quaterniond Turn(Eigen::AngleAxisd(Point.z(), Point.unitOrthogonal()));
    Point = Turn * Point + 0.01 * Point.cross(Eigen::Vector3d::UnitX());
  }
}

// Fits a polynomial in x to y, by least squares.
static Eigen::VectorXd fit(const Points &Cloud, int Terms) {
  Eigen::MatrixXd Powers(Cloud.size(), Terms);
  Eigen::VectorXd Heights(Cloud.size());
  for (Eigen::Index Row = 0; Row < Powers.rows(); ++Row) {
    Heights(Row) = Cloud[Row].y();
    Powers(Row, 0) = 1;
    for (int Term = 1; Term < Terms; ++Term)
      Powers(Row, Term) = Powers(Row, Term - 1) * Cloud[Row].x();
  }
  Eigen::MatrixXd Normal = Powers.transpose() * Powers;
  return Normal.ldlt().solve(Powers.transpose() * Heights);
}

static size_t describe(const Points &Cloud) {
  std::map<std::string, int> Cells;
  fmt::memory_buffer Text;
  for (const Eigen::Vector3d &Point : Cloud) {
    int Count = ++Cells[fmt::format("{:+d}/{:+d}", int(Point.x() * 8), int(Point.y() * 8))];
    fmt::format_to(std::back_inserter(Text), "{:>6} {} {:.3f}\n", Count, Point.x(), Point.norm());
  }
  return Text.size() + Cells.size();
}

int main(int Count, char **Arguments) {
  if (Count != 2) return 2;
  std::mt19937 Random(1);
  double Sum = 0;
  size_t Bytes = 0;
  for (int Passes = std::atoi(Arguments[1]); Passes > 0; --Passes) {
    Points Cloud = scatter(Random);
    for (int Terms = 6; Terms <= 12; Terms += 2) {
      twist(Cloud);
      Sum += fit(Cloud, Terms).sum();
    }
    std::sort(Cloud.begin(), Cloud.end(), [](const auto &Left, const auto &Right) {
      return Left.squaredNorm() < Right.squaredNorm();
    });
    Bytes += describe(Cloud);
  }
  fmt::print("{} {}\n", Sum, Bytes);
}
