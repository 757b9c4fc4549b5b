import shapes;

int main() {
  int Sum = area(0);
  Sum += twice(0);
  Sum += perimeter(0);
  Sum += Square().side();
  return Sum + static_cast<int>(twice(0.0));
}
