<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>material</Name>
    <NumWeights>1</NumWeights>
    <Game>wyb</Game>
    <Features>material</Features>
  </Parameters>
  <Provenance Method="piece count"/>
  <Weights>
    <Weight Index="0" Name="pieces">1.0</Weight>
  </Weights>
</EvaluationWeights>
