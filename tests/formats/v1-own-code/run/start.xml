<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>the start</Name>
    <NumWeights>2</NumWeights>
    <Game>wyb</Game>
    <Features>material</Features>
    <UserFeature Name="middle" File="mine.py"/>
  </Parameters>
  <Weights>
    <Weight Index="0" Name="pieces">0.0</Weight>
    <Weight Index="1" Name="middle">0.0</Weight>
  </Weights>
</EvaluationWeights>
