<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>tdleaf</Name>
    <NumWeights>2</NumWeights>
    <Game>wyb</Game>
    <Features>material</Features>
    <UserFeature Name="middle" File="mine.py"/>
    <Scale>1.0</Scale>
  </Parameters>
  <Provenance Method="tdleaf" Seed="0" Games="32"/>
  <Weights>
    <Weight Index="0" Name="pieces">0.01680890684970729</Weight>
    <Weight Index="1" Name="middle">0.020978285723216993</Weight>
  </Weights>
</EvaluationWeights>
