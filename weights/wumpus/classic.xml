<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>classic</Name>
    <NumWeights>1</NumWeights>
    <Game size="6" quiet_limit="100">wumpus</Game>
    <Features>classic</Features>
  </Parameters>
  <Provenance Method="piece count"/>
  <Weights>
    <Weight Index="0" Name="pieces">1.0</Weight>
  </Weights>
</EvaluationWeights>
