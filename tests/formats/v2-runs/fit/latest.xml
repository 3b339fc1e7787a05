<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>fit</Name>
    <NumWeights>4</NumWeights>
    <Game>wyb</Game>
    <Features>defence</Features>
    <Scale>1.0</Scale>
  </Parameters>
  <Provenance Method="fit" Seed="1" Games="12"/>
  <Weights>
    <Weight Index="0" Name="pieces">-0.1932689851632762</Weight>
    <Weight Index="1" Name="open_axes">0.16493252149888576</Weight>
    <Weight Index="2" Name="enemy_danger">0.6349917467342396</Weight>
    <Weight Index="3" Name="shrink_danger">-0.5097847997104226</Weight>
  </Weights>
</EvaluationWeights>
