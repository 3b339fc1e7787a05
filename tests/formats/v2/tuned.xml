<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="2" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>tuned</Name>
    <NumWeights>1</NumWeights>
    <Game>wyb</Game>
    <Features>material</Features>
  </Parameters>
  <Provenance Method="piece count"/>
  <Search>
    <Parameter Name="reduction">0.015625</Parameter>
    <Parameter Name="reduction_growth">0.03125</Parameter>
    <Parameter Name="reduction_when_worse">0.046875</Parameter>
    <Parameter Name="relief_by_history">0.0625</Parameter>
    <Parameter Name="relief_when_sharp">0.078125</Parameter>
    <Parameter Name="lead_risk">0.09375</Parameter>
    <Parameter Name="futility_risk">0.109375</Parameter>
    <Parameter Name="lateness_risk">0.125</Parameter>
    <Parameter Name="lead_caution">0.140625</Parameter>
    <Parameter Name="futility_fade">0.15625</Parameter>
    <Parameter Name="margin">0.171875</Parameter>
    <Parameter Name="aspiration">0.1875</Parameter>
    <Parameter Name="history_step">300.0</Parameter>
    <Parameter Name="forced_extension">0.21875</Parameter>
    <Parameter Name="breadth">0.234375</Parameter>
  </Search>
  <Weights>
    <Weight Index="0" Name="pieces">1.0</Weight>
  </Weights>
</EvaluationWeights>
