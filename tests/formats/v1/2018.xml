<EvaluationWeights ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>Eval 1.0</Name>
    <NumWeights>11</NumWeights>
  </Parameters>
  <Weights>
    <Weight Index="0">310.5</Weight>
    <Weight Index="1">41</Weight>
    <Weight Index="2">-22</Weight>
    <Weight Index="3">103</Weight>
    <Weight Index="4">54</Weight>
    <Weight Index="5">0.1</Weight>
    <Weight Index="6">66</Weight>
    <Weight Index="7">-17</Weight>
    <Weight Index="8">208</Weight>
    <Weight Index="9">9e1</Weight>
    <Weight Index="10">30</Weight>
  </Weights>
</EvaluationWeights>
